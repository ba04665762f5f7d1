#ifndef REMAP_ESTIMATE_SOLVE_CHAIN_H_
#define REMAP_ESTIMATE_SOLVE_CHAIN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "remap/estimate/graph/graph.h"

namespace cxxremap::estimate {

// A function as a Markov chain: from the probability of each edge, how often each block runs.
//
// It is Gaussian elimination in the form of Grassmann, Taksar and Heyman, which never subtracts,
// and so stays accurate for a loop of a billion rounds. The order is chosen once, to keep the graph
// sparse; for control flow, every later call then takes linear time.
class Chain {
 public:
  // Empty if the graph is too tangled for that.
  static std::optional<Chain> Of(const Graph& graph);

  // `leaving` is the probability of each block to end the call.
  void SetProbabilities(const std::vector<double>& edges, const std::vector<double>& leaving);

  // Turns the flow that starts at each block into the flow through it.
  void Forwards(std::vector<double>& flow) const { Solve(flow, out_, in_); }

  // Turns a reward for each visit of a block into the expected total from that block on.
  void Backwards(std::vector<double>& reward) const { Solve(reward, in_, out_); }

 private:
  struct Link {
    uint32_t block;
    uint32_t slot;  // In `weights_`.
  };
  // Those of step i are [first[i], first[i + 1]).
  struct Links {
    std::vector<Link> links;
    std::vector<uint32_t> first = {0};
  };

  void Solve(std::vector<double>& values, const Links& scatter, const Links& gather) const;

  std::vector<uint32_t> order_;     // The block that each step removes.
  Links in_, out_;                  // Its neighbours at that time.
  std::vector<uint32_t> bypasses_;  // The slot that joins each two of those, step by step.
  std::vector<uint32_t> edge_slots_;
  std::vector<double> weights_;
  std::vector<double> visits_;  // By step: for each arrival, counting the loops back to it.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SOLVE_CHAIN_H_
