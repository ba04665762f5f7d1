#include "remap/formats/instr/sections.h"

#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap::instr {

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
