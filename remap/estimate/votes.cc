#include "remap/estimate/votes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

using Landmarks = llvm::ArrayRef<Landmark>;

// By Landmark::Kind.
constexpr std::array kVotes = {3.0, 2.0, 0.7, 0.7, 2.0, 0.3, 0.7, 1.2};
constexpr double kVotesOfSamePosition = 1.5;
constexpr double kVotesOfCallElsewhere = 1.5;
constexpr double kVotesOfEntry = 6;

// Trust grows as the root of the winner's margin, since votes are far from independent.
constexpr double kTrustPerVote = 3;
constexpr double kMostVotes = 9;

// Takes all that have this key off the front, and any before them.
Landmarks Take(Landmarks& rest, Key key) {
  rest = rest.drop_while([&](const Landmark& each) { return each.key < key; });
  const Landmarks taken = rest.take_while([&](const Landmark& each) { return each.key == key; });
  rest = rest.drop_front(taken.size());
  return taken;
}

Belief Winner(const std::map<double, double>& votes) {
  Belief first;
  double second = 0;
  for (const auto& [count, weight] : votes) {
    second = std::max(second, std::min(weight, first.trust));
    if (weight > first.trust) first = {count, weight};
  }
  const double margin = first.trust - second;
  return margin < 1 ? Belief()
                    : Belief{first.value, kTrustPerVote * std::sqrt(std::min(margin, kMostVotes))};
}

}  // namespace

std::vector<Belief> VoteOnBlocks(const Change& change, const Function& function, const Graph& graph,
                                 const Measured* counterpart) {
  std::vector<std::map<double, double>> votes(graph.size());
  std::vector<Landmark> old_landmarks;
  if (counterpart != nullptr) {
    const Function& old_function = *counterpart->function;
    old_landmarks = FindLandmarks(change.old_build, old_function, Graph(old_function));
    votes[0][counterpart->flow.blocks[0]] += kVotesOfEntry;
    if (SameGraph(old_function, function)) {
      for (const uint32_t block : graph.order) {
        votes[block][counterpart->flow.blocks[block]] += kVotesOfSamePosition;
      }
    }
  }
  // Two libraries allocate at different times.
  absl::flat_hash_set<Key> allocations;
  for (const Block& block : function.blocks) {
    if (!IsForeign(change.new_build, block)) continue;
    for (const outline::Instruction& each : block.instructions) {
      if (change.allocations[each.callee] > 0)
        allocations.insert(KeyOf(Landmark::kCall, each.callee));
    }
  }

  const std::vector<Landmark> new_landmarks = FindLandmarks(change.new_build, function, graph);
  const auto old_count = [&](const Landmark& each) { return counterpart->flow.blocks[each.block]; };
  for (Landmarks old_rest = old_landmarks, new_rest = new_landmarks; !new_rest.empty();) {
    const Landmark first = new_rest.front();
    const Landmarks new_ones = Take(new_rest, first.key);
    const Landmarks old_ones = Take(old_rest, first.key);
    const double weight = kVotes[first.kind];
    if (allocations.contains(first.key)) continue;
    if (old_ones.size() == new_ones.size()) {
      for (const auto [a, b] : llvm::zip(old_ones, new_ones)) {
        votes[b.block][old_count(a)] += weight / static_cast<double>(new_ones.size());
      }
    } else if (old_ones.empty()) {
      const auto count = first.travels() ? change.evidence.CountOf(first.key) : std::nullopt;
      if (count)
        votes[first.block][*count] +=
            first.kind == Landmark::kCall ? kVotesOfCallElsewhere : weight;
    } else if ((first.kind == Landmark::kPlace || first.kind == Landmark::kCall) &&
               llvm::none_of(old_ones, old_count)) {
      for (const Landmark& each : new_ones) votes[each.block][0] += weight / 2;
    }
  }
  std::vector<Belief> beliefs;
  beliefs.reserve(votes.size());
  for (const auto& each : votes) beliefs.push_back(Winner(each));
  return beliefs;
}

bool SameGraph(const Function& a, const Function& b) {
  const auto same_edge = [](const auto& x, const auto& y) { return x.target == y.target; };
  const auto same_block = [&](const Block& x, const Block& y) {
    return x.counter == y.counter &&
           std::equal(x.edges.begin(), x.edges.end(), y.edges.begin(), y.edges.end(), same_edge);
  };
  return a.hash == b.hash && a.counters == b.counters &&
         a.sites[InstrRecord::kCallTargets].size() == b.sites[InstrRecord::kCallTargets].size() &&
         a.sites[InstrRecord::kMemOpSizes].size() == b.sites[InstrRecord::kMemOpSizes].size() &&
         std::equal(a.blocks.begin(), a.blocks.end(), b.blocks.begin(), b.blocks.end(), same_block);
}

}  // namespace cxxremap::estimate
