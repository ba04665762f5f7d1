#include "remap/estimate/solve/floors.h"

#include <algorithm>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

// After some edges of a block were given new probabilities, makes the others take up the rest.
template <typename IsFixed>
void Rebalance(const Graph& graph, uint32_t block, IsFixed is_fixed, Probabilities& probabilities) {
  double rest = 1 - probabilities.leaving[block];
  double others = 0;
  for (const uint32_t edge : graph.EdgesOut(block)) {
    if (is_fixed(edge)) {
      rest -= probabilities.edges[edge];
    } else {
      others += probabilities.edges[edge];
    }
  }
  for (const uint32_t edge : graph.EdgesOut(block)) {
    if (others == 0) {
      probabilities.edges[edge] /= 1 - rest;
    } else if (!is_fixed(edge)) {
      probabilities.edges[edge] *= rest / others;
    }
  }
}

}  // namespace

double WarmCount(const Thresholds& thresholds) {
  return std::max(kTimesCold * (thresholds.cold + 1), 2 * thresholds.for_speed);
}

std::vector<double> LoopEntries(const Graph& graph, const Loops& loops, const Flow& flow) {
  std::vector<double> entries(graph.size());
  for (uint32_t edge = 0; edge < flow.edges.size(); ++edge) {
    if (!loops.IsBackEdge(edge)) entries[graph.target[edge]] += flow.edges[edge];
  }
  return entries;
}

void RaiseEdges(const Graph& graph, const Loops& loops, const std::vector<UnknownEdge>& edges,
                const Flow& flow, double cold, Probabilities& probabilities) {
  const std::vector<double> entries = LoopEntries(graph, loops, flow);
  std::vector<bool> has_unknown_exit(graph.size());
  for (const UnknownEdge& each : edges) {
    if (loops.IsExit(each.edge)) has_unknown_exit[loops.LoopOf(graph.source[each.edge])] = true;
  }
  std::vector<double> floors(flow.edges.size());
  for (llvm::ArrayRef<UnknownEdge> rest = edges; !rest.empty();) {
    const uint32_t block = graph.source[rest.front().edge];
    const auto of_block =
        rest.take_while([&](auto& each) { return graph.source[each.edge] == block; });
    rest = rest.drop_front(of_block.size());
    const double arrivals = std::max(flow.blocks[block], 1.0);
    const uint32_t loop = loops.LoopOf(block);
    // An edge that may lead out of its loop has one chance in each run of the loop, not in each
    // round.
    const bool may_leave = loop != Loops::kNone && has_unknown_exit[loop];
    const double chances = may_leave ? std::clamp(entries[loop], 1.0, arrivals) : arrivals;
    double raised = 0;
    for (const auto& [edge, guess] : of_block) {
      const double floor =
          std::min(2 * (cold + 1), std::min(guess, kMostShareOfUnknownPaths) * chances) / arrivals;
      if (probabilities.edges[edge] < floor) raised += floors[edge] = floor;
    }
    if (raised == 0) continue;
    for (const UnknownEdge& each : of_block) {
      const double floor = floors[each.edge] * std::min(1.0, kMostShareOfUnknownPaths / raised);
      probabilities.edges[each.edge] = std::max(probabilities.edges[each.edge], floor);
    }
    Rebalance(graph, block, [&](uint32_t edge) { return floors[edge] > 0; }, probabilities);
  }
}

void RaiseLoops(const Graph& graph, const Loops& loops, const std::vector<LoopFloor>& floors,
                const Flow& flow, Probabilities& probabilities) {
  const std::vector<double> entries = LoopEntries(graph, loops, flow);
  // By header: how many times hotter its blocks become, through it and the loops around it.
  std::vector<double> factors(graph.size(), 1);
  const auto factor_of = [&](uint32_t loop) { return loop == Loops::kNone ? 1 : factors[loop]; };
  for (const uint32_t header : graph.order) {
    if (loops.LoopOf(header) != header) continue;
    const double outer = factors[header] = factor_of(loops.ParentOf(header));
    if (flow.blocks[header] == 0) continue;
    const double wanted = std::max(floors[header].count,
                                   floors[header].trips * std::max(1.0, outer * entries[header]));
    factors[header] = std::max(outer, wanted / flow.blocks[header]);
  }

  // A loop runs n times as long if each way out of it is n times less likely.
  for (const uint32_t block : graph.order) {
    const uint32_t loop = loops.LoopOf(block);
    if (factor_of(loop) == 1) continue;
    probabilities.leaving[block] /= factor_of(loop);
    for (const uint32_t edge : graph.EdgesOut(block)) {
      if (!loops.IsExit(edge)) continue;
      const uint32_t target = graph.target[edge];
      uint32_t stays_in = loops.LoopOf(target);
      if (stays_in == target && !loops.IsBackEdge(edge)) stays_in = loops.ParentOf(target);
      probabilities.edges[edge] *= std::min(1.0, factor_of(stays_in) / factor_of(loop));
    }
    Rebalance(graph, block, [&](uint32_t edge) { return loops.IsExit(edge); }, probabilities);
  }
}

}  // namespace cxxremap::estimate
