// The .profraw files that an instrumented program writes: a dump of its profiling sections.

#ifndef REMAP_FORMATS_INSTR_RAW_H_
#define REMAP_FORMATS_INSTR_RAW_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/instr/data.h"
#include "remap/support/input.h"

namespace cxxremap::instr {

// For either byte order and size of pointer.
bool IsRaw(std::string_view bytes);

// Null unless the bytes are a raw profile of a known version.
const RawLayout* LayoutOfRaw(std::string_view bytes);

// Reads every profile in the file. The result points into `input`.
absl::StatusOr<Data> ReadRaw(const Input& input);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_RAW_H_
