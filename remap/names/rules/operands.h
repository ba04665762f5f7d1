#ifndef REMAP_NAMES_RULES_OPERANDS_H_
#define REMAP_NAMES_RULES_OPERANDS_H_

// Parses the operands that rules give in C++ spelling, such as `shop::Cart` or `Box<T,_>`, and
// mangles them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "llvm/ADT/ArrayRef.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// Mangles a qualified name in C++ spelling: "shop::Cart" is "N4shop4CartE". An operator such as
// "operator-" has two manglings, one for each arity.
absl::StatusOr<std::vector<std::string>> MangleCxxName(std::string_view name);

// Mangles a fundamental type: "unsigned long" is "m".
std::optional<std::string> MangleBuiltinType(std::string_view spelling);

// The operands of `signature`, `template`, `renumber` and `module`. Each function fills in a rule
// whose kind and sides are set.

absl::Status ParseSignature(Rule& rule);
absl::Status ParseTemplate(Rule& rule);
absl::Status ParseModule(Rule& rule);
absl::Status ParseRenumber(Rule& rule, llvm::ArrayRef<std::string_view> moves);

// Turns a rule such as `rename main::$_0 main::$_1` into a `renumber` rule. Returns false if it is
// not of that form.
bool ParseRenameOfSiblings(Rule& rule);

// A template argument that a rule can spell: a fundamental type, a class that is no template, a
// truth value or an integer such as `4ul`.
std::optional<std::string> MangleArgument(std::string_view spelling);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_OPERANDS_H_
