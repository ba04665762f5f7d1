#include "remap/formats/instr/raw_layout.h"

#include "llvm/Support/MathExtras.h"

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

}  // namespace cxxremap::instr
