#ifndef REMAP_FORMATS_SAMPLE_SAMPLE_INDEX_H_
#define REMAP_FORMATS_SAMPLE_SAMPLE_INDEX_H_

// Reads single functions out of a sample profile.

#include <memory>

#include "absl/status/statusor.h"
#include "remap/formats/profile_index.h"
#include "remap/support/input.h"

namespace cxxremap {

// Reads the tables of an extended binary profile, and none of its functions. A profile in any other
// encoding is read whole.
absl::StatusOr<std::unique_ptr<ProfileIndex>> OpenSampleIndex(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_SAMPLE_INDEX_H_
