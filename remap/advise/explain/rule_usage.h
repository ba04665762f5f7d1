#ifndef REMAP_ADVISE_EXPLAIN_RULE_USAGE_H_
#define REMAP_ADVISE_EXPLAIN_RULE_USAGE_H_

#include <string>
#include <string_view>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/advise/explain/rule_tracer.h"

namespace cxxremap {

// One line for each rule of the user's that no match needed, with the operand that no name has and
// what it may have been meant to be. `matches` has one for each old name, empty if it has none.
// `new_names` is empty if there is no new build.
std::vector<std::string> UnusedRuleWarnings(const Rules& rules,
                                            const std::vector<std::string_view>& old_names,
                                            const std::vector<std::string_view>& matches,
                                            const std::vector<std::string_view>& new_names);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_RULE_USAGE_H_
