#ifndef REMAP_NAMES_RULES_CXX_NAME_H_
#define REMAP_NAMES_RULES_CXX_NAME_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace cxxremap {

// Mangles a qualified name in C++ spelling: "shop::Cart" is "N4shop4CartE". An operator such as
// "operator-" has two manglings, one for each arity.
absl::StatusOr<std::vector<std::string>> MangleCxxName(std::string_view name);

// Mangles a fundamental type: "unsigned long" is "m".
std::optional<std::string> MangleBuiltinType(std::string_view spelling);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_CXX_NAME_H_
