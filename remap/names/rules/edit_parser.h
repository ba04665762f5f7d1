// The operands of `signature`, `template`, `renumber` and `module`. Each function fills in a rule
// whose kind and sides are set.

#ifndef REMAP_NAMES_RULES_EDIT_PARSER_H_
#define REMAP_NAMES_RULES_EDIT_PARSER_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "llvm/ADT/ArrayRef.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

absl::Status ParseSignature(Rule& rule);
absl::Status ParseTemplate(Rule& rule);
absl::Status ParseModule(Rule& rule);
absl::Status ParseRenumber(Rule& rule, llvm::ArrayRef<std::string_view> moves);

// Makes a `renumber` of `rename main::$_0 main::$_1`. Returns whether it is of that form.
bool ParseRenameOfSiblings(Rule& rule);

// A template argument that a rule can spell: a fundamental type, a class that is no template, a
// truth value or an integer such as `4ul`.
std::optional<std::string> MangleArgument(std::string_view spelling);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_EDIT_PARSER_H_
