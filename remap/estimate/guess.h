// What the shape of a function suggests where the old profile says nothing.

#ifndef REMAP_ESTIMATE_GUESS_H_
#define REMAP_ESTIMATE_GUESS_H_

#include <cstdint>
#include <vector>

#include "remap/estimate/build.h"
#include "remap/estimate/graph.h"

namespace cxxremap::estimate {

struct Guess {
  double probability = 1;
  bool leaves_loop = false;
};

// An edge that unwinds, or can only end in a throw or an abort, gets less than this.
inline constexpr double kNever = 1e-8;

// One for each edge. `allocations` is from CountAllocations().
std::vector<Guess> GuessEdges(const Build& build, const Function& function, const Graph& graph,
                              const std::vector<double>& allocations);

// By string: in how many places a callee allocates or frees memory. That is one for the allocator's
// own functions. Of the others, it looks only into those of a foreign library, a few calls deep.
std::vector<double> CountAllocations(const Build& build);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_GUESS_H_
