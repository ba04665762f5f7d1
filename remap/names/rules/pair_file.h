#ifndef REMAP_NAMES_RULES_PAIR_FILE_H_
#define REMAP_NAMES_RULES_PAIR_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// Whether this is a file for `llvm-profdata --remapping-file`, with "OLD NEW" on each line. A NUL
// must follow the text.
bool IsPairFile(std::string_view text);

// One of its lines.
absl::StatusOr<Rule> ParsePair(std::string_view old_name, std::string_view new_name,
                               Parser& parser);

// A symbol as the operand of `encoding`.
std::string EncodingOf(std::string_view symbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_PAIR_FILE_H_
