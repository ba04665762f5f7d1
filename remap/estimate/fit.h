// Finds the branch probabilities that best explain what is believed of a function. The counts
// always follow from probabilities, so they are never negative and flow is always conserved.

#ifndef REMAP_ESTIMATE_FIT_H_
#define REMAP_ESTIMATE_FIT_H_

#include <vector>

#include "remap/estimate/chain.h"
#include "remap/estimate/graph.h"

namespace cxxremap::estimate {

// To be off by a factor of e costs about `trust`, and each further factor no more than that. So one
// wrong belief is outvoted, and does not drag the rest along.
struct Belief {
  double value = 0;
  double trust = 0;  // 0 if nothing is believed.
};

struct Beliefs {
  Belief calls;
  std::vector<Belief> blocks;  // Counts.
  std::vector<Belief> edges;   // Positive weights, which compare among the edges out of one block.
};

// `chain` is of the same graph. The number of rounds is bounded, so it takes linear time.
Flow Fit(const Graph& graph, Chain& chain, const Beliefs& beliefs);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_FIT_H_
