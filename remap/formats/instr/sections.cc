#include "remap/formats/instr/sections.h"

#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap::instr {

const RawLayout* RawLayout::OfVersion(uint64_t version) {
  for (const RawLayout& layout : kRawLayouts) {
    if (layout.version == version) return &layout;
  }
  return nullptr;
}

RawHeader RawLayout::ReadHeader(Cursor& in) const {
  const auto word_if = [&in](bool present) { return present ? in.Word() : 0; };
  RawHeader header;
  header.binary_ids_size = in.Word();
  header.functions = in.Word();
  header.padding_before_counters = in.Word();
  header.counters = in.Word();
  header.padding_after_counters = in.Word();
  header.bitmap_size = word_if(has_bitmaps);
  header.padding_after_bitmap = word_if(has_bitmaps);
  header.uniform_counters = word_if(has_uniform_counters);
  header.padding_after_uniform_counters = word_if(has_uniform_counters);
  word_if(has_uniform_counters);  // Their address.
  header.names_size = in.Word();
  header.counters_delta = in.Word();
  header.bitmap_delta = word_if(has_bitmaps);
  in.Word();  // The address of the names.
  header.vtables = word_if(has_vtables);
  header.vtable_names_size = word_if(has_vtables);
  header.last_value_kind = in.Word();
  return header;
}

RawFunction RawLayout::ReadFunction(absl::FunctionRef<uint64_t(size_t)> next,
                                    size_t pointer_size) const {
  RawFunction function;
  function.name_hash = next(kWord);
  function.body_hash = next(kWord);
  function.counters_pointer = next(pointer_size);
  if (has_uniform_counters) next(pointer_size);
  if (has_bitmaps) function.bitmap_pointer = next(pointer_size);
  function.address = next(pointer_size);
  function.values_address = next(pointer_size);
  function.counters = next(sizeof(uint32_t));
  for (size_t kind = 0; kind < value_kinds(); ++kind) {
    function.value_sites[kind] = next(sizeof(uint16_t));
  }
  if (has_uniform_counters) next(sizeof(uint16_t));  // The size of a GPU's wave.
  if (has_bitmaps) function.bitmap_size = next(sizeof(uint32_t));
  return function;
}

// In memory each field is aligned to its size, and each entry to a word.
RawFunction RawLayout::ReadFunction(Cursor& in, size_t pointer_size) const {
  const auto next = [&in](size_t size) -> uint64_t {
    in.Take(-in.position() & (size - 1));
    if (size == sizeof(uint16_t)) return in.Read<uint16_t>();
    return size == sizeof(uint32_t) ? in.Read<uint32_t>() : in.Word();
  };
  const RawFunction function = ReadFunction(next, pointer_size);
  if (!in.AtEnd()) in.Take(PaddingAfter(in.position()));  // i386 does not pad the last.
  return function;
}

size_t RawLayout::FunctionSize(size_t pointer_size) const {
  uint64_t end = 0;
  ReadFunction([&end](size_t size) { return end = llvm::alignTo(end, size) + size; }, pointer_size);
  return llvm::alignTo(end, kWord);
}

std::optional<std::vector<std::string_view>> ReadNameStrings(std::string_view bytes,
                                                             Storage& storage) {
  std::vector<std::string_view> names;
  for (Cursor in(bytes); !in.AtEnd();) {
    const uint64_t size = in.Leb128();
    if (size == 0 && in.ok()) continue;  // Linkers pad between runs.
    const uint64_t compressed_size = in.Leb128();
    std::string_view run = in.Take(compressed_size == 0 ? size : compressed_size);
    if (!in.ok()) return std::nullopt;
    if (compressed_size != 0) {
      std::optional<std::string> inflated = Inflate(run, size);
      if (!inflated) return std::nullopt;
      const auto kept = std::make_shared<std::string>(*std::move(inflated));
      storage.push_back(kept);
      run = *kept;
    }
    for (const llvm::StringRef name : llvm::split(run, kNameSeparator)) {
      if (!name.empty()) names.emplace_back(name);
    }
  }
  return names;
}

void WriteNameStrings(const std::vector<std::string_view>& names, Output& out) {
  std::string encoded;
  if (!names.empty()) {
    // Left uncompressed, so that the bytes do not depend on the version of zlib.
    const std::string run = llvm::join(names, std::string(1, kNameSeparator));
    llvm::raw_string_ostream stream(encoded);
    llvm::encodeULEB128(run.size(), stream);
    llvm::encodeULEB128(0, stream);
    stream << run;
  }
  out.SizedAndPadded(encoded);
}

void ReadValueSites(Cursor& in, InstrRecord& record) {
  const auto size = in.Read<uint32_t>();
  const auto kinds = in.Read<uint32_t>();
  Cursor body = in.Part(uint64_t{size} - kWord);
  for (uint32_t i = 0; i < kinds && body.ok(); ++i) {
    const auto kind = body.Read<uint32_t>();
    const std::string_view sizes = body.TakePadded(body.Read<uint32_t>());
    if (kind >= record.value_sites.size() || !record.value_sites[kind].empty()) return in.Fail();
    record.value_sites[kind].reserve(sizes.size());
    for (const char values : sizes) {
      const size_t count = body.Fits(static_cast<uint8_t>(values), 2 * kWord);
      for (ValueCount& seen : record.value_sites[kind].emplace_back(count)) {
        seen = {body.Word(), body.Word()};
      }
    }
  }
  if (!body.done()) in.Fail();
}

void WriteValueSites(const InstrRecord& record, Output& out) {
  const size_t header = out.Reserve();
  uint64_t kinds = 0;
  for (uint32_t kind = 0; kind < record.value_sites.size(); ++kind) {
    const std::vector<ValueSite>& sites = record.value_sites[kind];
    if (sites.empty()) continue;
    ++kinds;
    out.Write<uint32_t>(kind);
    out.Write<uint32_t>(sites.size());
    for (const ValueSite& site : sites) out.Write<uint8_t>(site.size());
    out.Pad(sites.size());
    for (const ValueSite& site : sites) {
      for (const ValueCount& seen : site) {
        out.Word(seen.value);
        out.Word(seen.count);
      }
    }
  }
  out.Patch(header, kinds << 32 | (out.position() - header));
}

void ReadBinaryIds(Cursor& in, std::vector<std::string_view>& ids) {
  while (!in.rest().empty()) {
    const std::string_view id = in.TakePadded(in.Word());
    if (id.empty()) return in.Fail();
    ids.push_back(id);
  }
}

std::string_view WithoutPadding(std::string_view rest) { return llvm::StringRef(rest).ltrim('\0'); }

absl::Status JunkError(const Input& input, std::string_view junk) {
  return FileError(input.name(), "junk follows the end of the profile, from byte " +
                                     std::to_string(input.bytes().size() - junk.size()));
}

}  // namespace cxxremap::instr
