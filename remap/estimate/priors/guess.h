// What the shape of a function suggests where the old profile says nothing.

#ifndef REMAP_ESTIMATE_PRIORS_GUESS_H_
#define REMAP_ESTIMATE_PRIORS_GUESS_H_

#include <vector>

#include "remap/estimate/graph/call_graph.h"
#include "remap/estimate/graph/graph.h"

namespace cxxremap::estimate {

// An edge that unwinds, or that can only end in a throw or an abort, gets less than this. clang
// takes such an edge for cold without any profile too.
inline constexpr double kNever = 1e-8;

// The probability of each edge. `allocations` is from CountAllocations().
std::vector<double> GuessEdges(const Build& build, const Function& function, const Graph& graph,
                               const Loops& loops, const std::vector<double>& allocations);

// By string: in how many places a callee allocates or frees memory. That is one for the allocator's
// own functions. Of the others, it looks only into those of a foreign library, a few calls deep.
std::vector<double> CountAllocations(const Build& build);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_PRIORS_GUESS_H_
