#ifndef REMAP_ADVISE_INFER_TRIAL_H_
#define REMAP_ADVISE_INFER_TRIAL_H_

#include <map>
#include <string>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/advise/infer/build.h"

namespace cxxremap {

// The pairs that some rules make of these functions.
std::vector<FunctionPair> MatchFunctions(const Rules& rules, const Functions& olds,
                                         const Functions& news);

// By the text of a rule, the pairs that need it.
using PairsByRule = std::map<std::string, std::vector<FunctionPair>, std::less<>>;

// Adds each pair to those of the rules in `by_rule` that it needs.
void Attribute(const Rules& rules, const std::vector<FunctionPair>& pairs, PairsByRule& by_rule);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_TRIAL_H_
