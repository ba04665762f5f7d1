#ifndef REMAP_PLUGIN_USABLE_PROFILE_H_
#define REMAP_PLUGIN_USABLE_PROFILE_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap::plugin {

// A profile that clang reads in a pass, where a plugin can step in. It is one or the other.
struct UsableProfile {
  // For any other profile, says what to do instead. `input` must outlive the result.
  static absl::StatusOr<UsableProfile> Open(const Input& input);

  std::optional<instr::IndexedFile> indexed;
  std::unique_ptr<Profile> samples;
};

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_USABLE_PROFILE_H_
