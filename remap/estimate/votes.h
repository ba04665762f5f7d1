#ifndef REMAP_ESTIMATE_VOTES_H_
#define REMAP_ESTIMATE_VOTES_H_

#include <vector>

#include "remap/estimate/evidence.h"
#include "remap/estimate/fit.h"
#include "remap/estimate/values.h"

namespace cxxremap::estimate {

// What estimating one function needs to know of the whole change.
struct Change {
  const Build& old_build;
  const Build& new_build;
  const Evidence& evidence;
  const Values& values;
  std::vector<double> allocations;  // CountAllocations() of the new build.
  double hottest = 0;               // The count of the old profile's hottest block.
};

// Each landmark of a new block votes for the count that it had in the old build. The more clearly
// one count wins, the more it is trusted. `counterpart` may be null.
std::vector<Belief> VoteOnBlocks(const Change& change, const Function& function, const Graph& graph,
                                 const Measured* counterpart);

// Whether both have the same blocks, edges, counters and value sites.
bool SameGraph(const Function& a, const Function& b);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_VOTES_H_
