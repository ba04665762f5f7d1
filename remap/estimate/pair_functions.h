#ifndef REMAP_ESTIMATE_PAIR_FUNCTIONS_H_
#define REMAP_ESTIMATE_PAIR_FUNCTIONS_H_

#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "remap/estimate/build.h"

namespace cxxremap::estimate {

// The new build's name for an old record or vtable according to the rules. Empty if they give none.
using NameByRules = absl::FunctionRef<std::string_view(std::string_view old_name)>;

// For each old string that names an instrumented function, the string that names its counterpart,
// or 0. No two get the same one. Follows the rules, unless the symbol is `placed` elsewhere;
// then the pairs of symbols; then the source lines that only one function on each side has.
std::vector<Id> PairFunctions(NameByRules by_rules, const std::vector<bool>& placed,
                              Build& old_build, const Build& new_build);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_PAIR_FUNCTIONS_H_
