// Finds the branch probabilities that best explain what is believed of a function. The counts
// always follow from probabilities, so they are never negative and flow is always conserved.

#ifndef REMAP_ESTIMATE_SOLVE_FIT_H_
#define REMAP_ESTIMATE_SOLVE_FIT_H_

#include <vector>

#include "remap/estimate/graph/graph.h"
#include "remap/estimate/solve/chain.h"

namespace cxxremap::estimate {

struct Beliefs {
  Belief calls;
  std::vector<Belief> blocks;  // Counts.
  std::vector<Belief> edges;   // Positive weights, which compare among the edges out of one block.
};

// A function's behaviour, from which all its counts follow.
struct Probabilities {
  double calls = 0;
  std::vector<double> edges;
  std::vector<double>
      leaving;  // By block: that the call ends there. It adds up to 1 with the edges.
};

// In both, `chain` is of the same graph. The number of rounds is bounded, so it takes linear time.
Flow FlowOf(const Graph& graph, Chain& chain, const Probabilities& probabilities);
Probabilities Fit(const Graph& graph, Chain& chain, const Beliefs& beliefs);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SOLVE_FIT_H_
