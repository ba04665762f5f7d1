// BOLT's YAML profiles, as `llvm-bolt -w` writes them.

#ifndef REMAP_FORMATS_BOLT_YAML_H_
#define REMAP_FORMATS_BOLT_YAML_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

// Looks only at the first lines of the result of Input::AsText().
bool IsBoltYaml(std::string_view text);

absl::StatusOr<std::unique_ptr<Profile>> OpenBoltYaml(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_BOLT_YAML_H_
