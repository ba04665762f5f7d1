// BOLT's YAML profiles, as `llvm-bolt -w` writes them.

#ifndef REMAP_PROFILE_BOLT_YAML_H_
#define REMAP_PROFILE_BOLT_YAML_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/io/input.h"
#include "remap/profile/profile.h"

namespace cxxremap {

// Looks only at the first lines of the result of Input::AsText().
bool IsBoltYaml(std::string_view text);

absl::StatusOr<std::unique_ptr<Profile>> OpenBoltYaml(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_PROFILE_BOLT_YAML_H_
