#ifndef REMAP_FORMATS_INSTR_INSTR_INDEX_H_
#define REMAP_FORMATS_INSTR_INSTR_INDEX_H_

// Reads single functions out of an instrumentation profile.

#include <memory>

#include "absl/status/statusor.h"
#include "remap/formats/profile_index.h"
#include "remap/support/input.h"

namespace cxxremap {

// Takes constant time for an indexed profile. A raw or text one is read whole.
absl::StatusOr<std::unique_ptr<ProfileIndex>> OpenInstrIndex(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_INSTR_INSTR_INDEX_H_
