// The .profraw files that an instrumented program writes: a dump of its profiling sections.

#ifndef REMAP_PROFILE_INSTR_RAW_H_
#define REMAP_PROFILE_INSTR_RAW_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "remap/io/input.h"
#include "remap/profile/instr/data.h"

namespace cxxremap::instr {

// For either byte order and size of pointer.
bool IsRaw(std::string_view bytes);

// Reads every profile in the file. The result points into `input`.
absl::StatusOr<Data> ReadRaw(const Input& input);

}  // namespace cxxremap::instr

#endif  // REMAP_PROFILE_INSTR_RAW_H_
