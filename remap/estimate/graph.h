#ifndef REMAP_ESTIMATE_GRAPH_H_
#define REMAP_ESTIMATE_GRAPH_H_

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

  // Marks a block and all that lead to it, by way of passable ones that are not marked yet.
  void MarkBackwards(uint32_t block, std::vector<bool>& marked,
                     absl::FunctionRef<bool(uint32_t)> is_passable) const;

  std::vector<uint32_t> source, target;  // By edge.
  std::vector<uint32_t> first_edge;
  std::vector<llvm::SmallVector<uint32_t, 2>> edges_in;
  std::vector<uint32_t> order;  // The reachable blocks, in reverse post-order.
};

// How often each block and edge ran.
struct Flow {
  std::vector<double> blocks;
  std::vector<double> edges;
};

// clang counts only the edges outside a spanning tree. This works out the rest as it does: what
// enters a block leaves it.
Flow FlowFromCounters(const outline::Function& function, const Graph& graph,
                      const std::vector<uint64_t>& counters);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_GRAPH_H_
