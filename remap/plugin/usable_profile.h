#ifndef REMAP_PLUGIN_USABLE_PROFILE_H_
#define REMAP_PLUGIN_USABLE_PROFILE_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/profile_index.h"
#include "remap/support/input.h"

namespace cxxremap::plugin {

// A profile that clang reads in a pass, where a plugin can step in.
struct UsableProfile {
  // For any other profile, says what to do instead. `input` must outlive the result.
  static absl::StatusOr<UsableProfile> Open(const Input& input);

  std::optional<instr::IndexedFile> indexed;  // Empty for a sample profile.
  std::unique_ptr<ProfileIndex> index;
};

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_USABLE_PROFILE_H_
