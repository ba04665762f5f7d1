// Recognises a profile by its content, whatever its file is called.

#ifndef REMAP_FORMATS_OPEN_H_
#define REMAP_FORMATS_OPEN_H_

#include <memory>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

// Whether the file starts like a profile, sound or damaged. A plain list of names does not.
bool IsProfile(const Input& input);

// Reads and checks the whole file. A plain list of names is taken for an order file, so ask
// IsProfile() first where a list is a list. The profile keeps `input` alive.
absl::StatusOr<std::unique_ptr<Profile>> OpenProfile(const Input& input);

// The same, without the work that is wasted on a profile that is only merged into its like. Until
// FinishOpening() it serves for that alone, and its call targets may lack their names.
absl::StatusOr<std::unique_ptr<Profile>> OpenAddend(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_OPEN_H_
