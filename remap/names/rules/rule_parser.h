#ifndef REMAP_NAMES_RULES_RULE_PARSER_H_
#define REMAP_NAMES_RULES_RULE_PARSER_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// Checks one rule, given as its words. Leaves its place to the caller, in the rule and in an error.
absl::StatusOr<Rule> ParseRule(const std::vector<std::string_view>& words, Parser& parser);

bool IsKeyword(std::string_view word);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_RULE_PARSER_H_
