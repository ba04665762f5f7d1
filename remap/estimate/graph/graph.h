// One function's control-flow graph: its edges, dominators and loops, and the flow through it.

#ifndef REMAP_ESTIMATE_GRAPH_GRAPH_H_
#define REMAP_ESTIMATE_GRAPH_GRAPH_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/outline/outline.h"

namespace cxxremap::estimate {

// A function's control flow, with its edges numbered block by block.
struct Graph {
  explicit Graph(const outline::Function& function);

  uint32_t size() const { return edges_in.size(); }
  auto EdgesOut(uint32_t block) const {
    return llvm::seq(first_edge[block], first_edge[block + 1]);
  }

  // Marks a block, its predecessors, theirs and so on. It stops at a block that is marked already
  // or is not passable.
  void MarkBackwards(uint32_t block, std::vector<bool>& marked,
                     absl::FunctionRef<bool(uint32_t)> is_passable) const;

  std::vector<uint32_t> source, target;  // By edge.
  std::vector<uint32_t> first_edge;
  std::vector<llvm::SmallVector<uint32_t, 2>> edges_in;
  std::vector<uint32_t> order;  // The reachable blocks, in reverse post-order.
};

// A graph's dominators and natural loops. A loop is known by its header.
//
// LLVM's templates for these need an adaptor that is as long as this class, and do not take a jump
// into a loop for a loop.
class Loops {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  explicit Loops(const Graph& graph);

  uint32_t DominatorOf(uint32_t block) const { return dominator_[block]; }

  // The innermost loop that has this block, and the loop around a loop. Both may be kNone.
  uint32_t LoopOf(uint32_t block) const { return loop_[block]; }
  uint32_t ParentOf(uint32_t header) const { return parent_[header]; }

  bool IsBackEdge(uint32_t edge) const {
    return rank_[graph_.source[edge]] >= rank_[graph_.target[edge]];
  }
  bool IsExit(uint32_t edge) const { return Leaves(edge, loop_[graph_.source[edge]]); }

  // Whether an edge leaves this loop, which is kNone or one of those around its source.
  bool Leaves(uint32_t edge, uint32_t header) const;

 private:
  void FindDominator(uint32_t block);
  void FindLoop(uint32_t header, std::vector<uint32_t>& outermost);

  const Graph& graph_;
  std::vector<uint32_t> rank_;  // In the graph's `order`.
  std::vector<uint32_t> dominator_;
  std::vector<uint32_t> loop_;
  std::vector<uint32_t> parent_;
};

// Whether a block ends by suspending a coroutine. Its first edge then leaves the coroutine for now.
// clang has no counter for that edge, and takes it to have no flow.
bool SuspendsCoroutine(const outline::Outline& outline, const outline::Block& block);

// How often each block and edge ran.
struct Flow {
  std::vector<double> blocks;
  std::vector<double> edges;
};

// A number that is believed, as the count of a block may be. To be off by a factor of e costs about
// `trust`, and each further factor no more than that. So one wrong belief is outvoted, and does not
// drag the rest along.
struct Belief {
  double value = 0;
  double trust = 0;  // 0 if nothing is believed.
};

// clang counts only the edges outside a spanning tree. This works out the rest as it does: what
// enters a block leaves it.
Flow FlowFromCounters(const outline::Outline& outline, const outline::Function& function,
                      const Graph& graph, const std::vector<uint64_t>& counters);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_GRAPH_GRAPH_H_
