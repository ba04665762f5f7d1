#include "remap/estimate/graph/graph.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

constexpr double kUnknown = -1;

class FlowSolver {
 public:
  FlowSolver(const outline::Outline& outline, const outline::Function& function, const Graph& graph,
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
    for (uint32_t block = 0; block < graph.size(); ++block) {
      if (SuspendsCoroutine(outline, function.blocks[block])) Set(graph.first_edge[block], 0);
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

  // A block's count is the sum of its edges on either side. If only one of all those is unknown,
  // this works it out.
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

Loops::Loops(const Graph& graph)
    : graph_(graph),
      rank_(graph.size(), kNone),
      dominator_(graph.size()),
      loop_(graph.size(), kNone),
      parent_(graph.size(), kNone) {
  for (uint32_t i = 0; i < graph.order.size(); ++i) rank_[graph.order[i]] = i;
  for (const uint32_t block : llvm::drop_begin(graph.order)) FindDominator(block);
  std::vector<uint32_t> outermost(graph.size());
  std::iota(outermost.begin(), outermost.end(), 0);
  for (const uint32_t block : llvm::reverse(graph.order)) FindLoop(block, outermost);
}

bool Loops::Leaves(uint32_t edge, uint32_t header) const {
  const uint32_t target = graph_.target[edge];
  uint32_t around = loop_[target];
  if (around == target && around != header) around = parent_[target];  // It enters an inner loop.
  // The headers of the loops around `header` come before it.
  return header != kNone && (around == kNone || rank_[around] < rank_[header]);
}

// Cooper, Harvey and Kennedy's first pass, which is exact but for a jump into a loop. Going from
// the last predecessor to the first keeps it linear for a block that thousands jump to.
void Loops::FindDominator(uint32_t block) {
  std::vector<uint32_t> earlier;
  for (const uint32_t edge : graph_.edges_in[block]) {
    if (rank_[graph_.source[edge]] < rank_[block]) earlier.push_back(graph_.source[edge]);
  }
  llvm::sort(earlier, [&](uint32_t a, uint32_t b) { return rank_[a] > rank_[b]; });
  uint32_t common = earlier.front();
  for (uint32_t other : earlier) {
    while (other != common) {
      uint32_t& later = rank_[other] > rank_[common] ? other : common;
      later = dominator_[later];
    }
  }
  dominator_[block] = common;
}

// Inner loops come first. `outermost` leads from a block to the widest loop found around it.
void Loops::FindLoop(uint32_t header, std::vector<uint32_t>& outermost) {
  std::vector<uint32_t> pending;
  const auto add_predecessors = [&](uint32_t block) {
    for (const uint32_t edge : graph_.edges_in[block]) {
      const uint32_t source = graph_.source[edge];
      if (rank_[source] != kNone && rank_[source] >= rank_[header]) pending.push_back(source);
    }
  };
  add_predecessors(header);
  if (!pending.empty()) loop_[header] = header;
  while (!pending.empty()) {
    uint32_t block = pending.back();
    pending.pop_back();
    while (outermost[block] != block) block = outermost[block] = outermost[outermost[block]];
    if (block == header) continue;
    outermost[block] = header;
    (loop_[block] == block ? parent_ : loop_)[block] = header;
    add_predecessors(block);
  }
}

bool SuspendsCoroutine(const outline::Outline& outline, const outline::Block& block) {
  const auto suspends = [&](const outline::Instruction& each) {
    return outline.strings[each.callee] == "llvm.coro.suspend";
  };
  return block.terminator == outline::Terminator::kSwitch && !block.edges.empty() &&
         llvm::any_of(block.instructions, suspends);
}

Flow FlowFromCounters(const outline::Outline& outline, const outline::Function& function,
                      const Graph& graph, const std::vector<uint64_t>& counters) {
  return FlowSolver(outline, function, graph, counters).Finish();
}

}  // namespace cxxremap::estimate
