// Recognises a profile by its content, whatever its file is called.

#ifndef REMAP_PROFILE_OPEN_H_
#define REMAP_PROFILE_OPEN_H_

#include <memory>

#include "absl/status/statusor.h"
#include "remap/io/input.h"
#include "remap/profile/profile.h"

namespace cxxremap {

// Whether the file starts like a profile, sound or damaged. A plain list of names does not.
bool IsProfile(const Input& input);

// Reads and checks the whole file. A plain list of names is taken for an order file, so ask
// IsProfile() first where a list is a list. The profile keeps `input` alive.
absl::StatusOr<std::unique_ptr<Profile>> OpenProfile(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_PROFILE_OPEN_H_
