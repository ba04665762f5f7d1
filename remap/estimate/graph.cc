#include "remap/estimate/graph.h"

#include <algorithm>
#include <array>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

constexpr double kUnknown = -1;

class FlowSolver {
 public:
  FlowSolver(const outline::Function& function, const Graph& graph,
             const std::vector<uint64_t>& counters)
      : graph_(graph), sides_(graph.size()) {
    flow_.edges.assign(graph.source.size(), kUnknown);
    for (uint32_t block = 0; block < graph.size(); ++block) {
      const uint32_t counter = function.blocks[block].counter;
      flow_.blocks.push_back(counter < counters.size() ? counters[counter] : kUnknown);
      sides_[block][kIn].unknown = graph.edges_in[block].size();
      sides_[block][kOut].unknown = graph.EdgesOut(block).size();
      pending_.push_back(block);
    }
    Propagate();
    // An edge into a landing pad cannot be split, so it may lack the counter that it needs.
    for (uint32_t block = 0; block < graph.size(); ++block) {
      if (function.blocks[block].terminator != outline::Terminator::kInvoke) continue;
      Set(graph.first_edge[block] + 1, 0);
      Propagate();
    }
  }

  Flow Finish() && {
    for (auto* counts : {&flow_.blocks, &flow_.edges}) {
      std::replace(counts->begin(), counts->end(), kUnknown, 0.0);
    }
    return std::move(flow_);
  }

 private:
  enum : uint8_t { kIn, kOut };
  struct Side {
    size_t unknown = 0;
    double sum = 0;
  };

  void Set(uint32_t edge, double count) {
    if (flow_.edges[edge] != kUnknown) return;
    flow_.edges[edge] = count;
    for (const auto side : {kIn, kOut}) {
      const uint32_t block = side == kIn ? graph_.target[edge] : graph_.source[edge];
      --sides_[block][side].unknown;
      sides_[block][side].sum += count;
      pending_.push_back(block);
    }
  }

  template <typename Edges>
  void Balance(double& count, const Side& side, const Edges& edges) {
    if (edges.empty()) return;
    if (count == kUnknown && side.unknown == 0) count = side.sum;
    if (count == kUnknown || side.unknown != 1) return;
    const double rest = std::max(0.0, count - side.sum);
    for (const uint32_t edge : edges) Set(edge, rest);
  }

  void Propagate() {
    while (!pending_.empty()) {
      const uint32_t block = pending_.back();
      pending_.pop_back();
      Balance(flow_.blocks[block], sides_[block][kOut], graph_.EdgesOut(block));
      Balance(flow_.blocks[block], sides_[block][kIn], graph_.edges_in[block]);
      Balance(flow_.blocks[block], sides_[block][kOut], graph_.EdgesOut(block));
    }
  }

  const Graph& graph_;
  Flow flow_;
  std::vector<std::array<Side, 2>> sides_;
  std::vector<uint32_t> pending_;
};

}  // namespace

Graph::Graph(const outline::Function& function) : edges_in(function.blocks.size()) {
  for (uint32_t block = 0; block < size(); ++block) {
    first_edge.push_back(source.size());
    for (const outline::Edge& edge : function.blocks[block].edges) {
      edges_in[edge.target].push_back(source.size());
      source.push_back(block);
      target.push_back(edge.target);
    }
  }
  first_edge.push_back(source.size());

  std::vector<bool> seen(size());
  std::vector<std::pair<uint32_t, uint32_t>> path = {{0, first_edge[1]}};  // Block, last edge.
  while (!path.empty()) {
    auto& [block, edge] = path.back();
    if (edge == first_edge[block]) {
      order.push_back(block);
      path.pop_back();
    } else if (const uint32_t next = target[--edge]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, first_edge[next + 1]);
    }
  }
  std::reverse(order.begin(), order.end());
}

void Graph::MarkBackwards(uint32_t block, std::vector<bool>& marked,
                          absl::FunctionRef<bool(uint32_t)> is_passable) const {
  for (std::vector<uint32_t> pending = {block}; !pending.empty();) {
    block = pending.back();
    pending.pop_back();
    if (marked[block] || !is_passable(block)) continue;
    marked[block] = true;
    for (const uint32_t edge : edges_in[block]) pending.push_back(source[edge]);
  }
}

Flow FlowFromCounters(const outline::Function& function, const Graph& graph,
                      const std::vector<uint64_t>& counters) {
  return FlowSolver(function, graph, counters).Finish();
}

}  // namespace cxxremap::estimate
