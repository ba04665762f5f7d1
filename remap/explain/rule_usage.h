#ifndef REMAP_EXPLAIN_RULE_USAGE_H_
#define REMAP_EXPLAIN_RULE_USAGE_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/explain/rule_tracer.h"

namespace cxxremap {

// One line for each rule of the user's that none of the matched pairs needed, with the operand that
// no name has and what it may have been meant to be. `new_names` is empty if there is no new build.
std::vector<std::string> UnusedRuleWarnings(
    const Rules& rules, const std::vector<std::pair<std::string_view, std::string_view>>& pairs,
    const std::vector<std::string_view>& old_names, const std::vector<std::string_view>& new_names);

}  // namespace cxxremap

#endif  // REMAP_EXPLAIN_RULE_USAGE_H_
