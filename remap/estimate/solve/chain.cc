#include "remap/estimate/solve/chain.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

#include "llvm/ADT/ArrayRef.h"

namespace cxxremap::estimate {
namespace {

constexpr size_t kBypassesForAnyGraph = 200'000;
constexpr size_t kBypassesPerEdge = 30;
constexpr double kLeastEscape = 1e-15;
constexpr uint32_t kSelfLoops = 0;  // A slot that nothing reads.

}  // namespace

std::optional<Chain> Chain::Of(const Graph& graph) {
  Chain chain;
  uint32_t slots = kSelfLoops + 1;
  std::vector<std::map<uint32_t, uint32_t>> in(graph.size());
  std::vector<std::map<uint32_t, uint32_t>> out(graph.size());
  const auto slot_of = [&](uint32_t from, uint32_t to) {
    if (from == to) return kSelfLoops;
    const auto [link, is_new] = out[from].try_emplace(to, slots);
    if (is_new) in[to].emplace(from, slots++);
    return link->second;
  };
  for (size_t edge = 0; edge < graph.source.size(); ++edge) {
    chain.edge_slots_.push_back(slot_of(graph.source[edge], graph.target[edge]));
  }

  // Markowitz's order: next is the block with the fewest paths through it.
  using Entry = std::pair<size_t, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto paths = [&](uint32_t block) { return in[block].size() * out[block].size(); };
  for (uint32_t block = 0; block < graph.size(); ++block) queue.emplace(paths(block), block);
  std::vector<bool> removed(graph.size());
  const size_t most_bypasses = kBypassesForAnyGraph + kBypassesPerEdge * graph.source.size();
  while (!queue.empty()) {
    const auto [cost, block] = queue.top();
    queue.pop();
    if (removed[block] || cost != paths(block)) continue;
    if (chain.bypasses_.size() + cost > most_bypasses) return std::nullopt;
    removed[block] = true;
    chain.order_.push_back(block);
    for (const auto& [from, slot] : in[block]) {
      chain.in_.links.push_back({from, slot});
      out[from].erase(block);
      for (const auto& next : out[block]) chain.bypasses_.push_back(slot_of(from, next.first));
    }
    for (const auto& [to, slot] : out[block]) {
      chain.out_.links.push_back({to, slot});
      in[to].erase(block);
    }
    for (const auto* neighbours : {&in[block], &out[block]}) {
      for (const auto& each : *neighbours) queue.emplace(paths(each.first), each.first);
    }
    for (Links* links : {&chain.in_, &chain.out_}) links->first.push_back(links->links.size());
  }
  chain.weights_.resize(slots);
  chain.visits_.resize(graph.size());
  return chain;
}

void Chain::SetProbabilities(const std::vector<double>& edges, const std::vector<double>& leaving) {
  std::fill(weights_.begin(), weights_.end(), 0);
  for (size_t edge = 0; edge < edge_slots_.size(); ++edge)
    weights_[edge_slots_[edge]] += edges[edge];
  std::vector<double> exits = leaving;
  auto bypass = bypasses_.begin();
  for (size_t step = 0; step < order_.size(); ++step) {
    const llvm::ArrayRef<Link> outs(out_.links.data() + out_.first[step],
                                    out_.links.data() + out_.first[step + 1]);
    double escape = exits[order_[step]];
    for (const Link& to : outs) escape += weights_[to.slot];
    visits_[step] = 1 / std::max(escape, kLeastEscape);
    for (uint32_t i = in_.first[step]; i < in_.first[step + 1]; ++i) {
      const double through = weights_[in_.links[i].slot] * visits_[step];
      exits[in_.links[i].block] += through * exits[order_[step]];
      for (const Link& to : outs) weights_[*bypass++] += through * weights_[to.slot];
    }
  }
}

void Chain::Solve(std::vector<double>& values, const Links& scatter, const Links& gather) const {
  for (size_t step = 0; step < order_.size(); ++step) {
    const double value = values[order_[step]] * visits_[step];
    for (uint32_t i = scatter.first[step]; i < scatter.first[step + 1]; ++i) {
      values[scatter.links[i].block] += value * weights_[scatter.links[i].slot];
    }
  }
  for (size_t step = order_.size(); step-- > 0;) {
    double sum = values[order_[step]];
    for (uint32_t i = gather.first[step]; i < gather.first[step + 1]; ++i) {
      sum += values[gather.links[i].block] * weights_[gather.links[i].slot];
    }
    values[order_[step]] = sum * visits_[step];
  }
}

}  // namespace cxxremap::estimate
