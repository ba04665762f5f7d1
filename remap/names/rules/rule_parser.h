#ifndef REMAP_NAMES_RULES_RULE_PARSER_H_
#define REMAP_NAMES_RULES_RULE_PARSER_H_

// Parses one line of a rule file, or of a file of old and new names for llvm-profdata.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// Parses and checks one rule, given as its words. The caller adds the file and line, to the rule or
// to the error.
absl::StatusOr<Rule> ParseRule(const std::vector<std::string_view>& words, Parser& parser);

bool IsKeyword(std::string_view word);

// Whether this is a file for `llvm-profdata --remapping-file`, with "OLD NEW" on each line. A NUL
// must follow the text.
bool IsPairFile(std::string_view text);

// Turns one line of such a file into a rule.
absl::StatusOr<Rule> ParsePair(std::string_view old_name, std::string_view new_name,
                               Parser& parser);

// A symbol as the operand of `encoding`.
std::string EncodingOf(std::string_view symbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_RULE_PARSER_H_
