#ifndef REMAP_ESTIMATE_PAIR_SYMBOLS_H_
#define REMAP_ESTIMATE_PAIR_SYMBOLS_H_

#include <vector>

#include "cxxremap/rules.h"
#include "remap/estimate/build.h"

namespace cxxremap::estimate {

// Fills in the old build's `symbols`, for every function that is defined, inlined or called. Pairs
// them by the rules, then by qualified name, then by the line that declares them; among several,
// the closest signature wins. Needs ShareLines().
//
// Lambdas are numbered in order, so a new one gives the later ones each other's names. The result
// is true for each old symbol whose lambdas the lines have placed: no rule knows better than that.
std::vector<bool> PairSymbols(const Rules& rules, Build& old_build, const Build& new_build);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_PAIR_SYMBOLS_H_
