#include "remap/estimate/evidence/votes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/estimate/evidence/landmarks.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

using Landmarks = llvm::ArrayRef<Landmark>;

// The votes that each count has got, for one block.
using Ballot = std::map<double, double>;

double VotesOf(Landmark::Kind kind) {
  return std::array{kVotesOfPlace, kVotesOfInner,     kVotesOfInstance,
                    kVotesOfCall,  kVotesOfOperation, kVotesOfShape}[kind];
}

// Takes all that have this key off the front of a sorted list, and drops any before them.
Landmarks Take(Landmarks& rest, Hash key) {
  rest = rest.drop_while([&](const Landmark& each) { return each.key < key; });
  const Landmarks taken = rest.take_while([&](const Landmark& each) { return each.key == key; });
  rest = rest.drop_front(taken.size());
  return taken;
}

// Trust grows as the root of the winner's margin, since votes are far from independent.
Belief Winner(const Ballot& ballot) {
  Belief first;
  double second = 0;
  for (const auto& [count, votes] : ballot) {
    second = std::max(second, std::min(votes, first.trust));
    if (votes > first.trust) first = {count, votes};
  }
  const double margin = first.trust - second;
  return margin < 1 ? Belief() : Belief{first.value, std::sqrt(margin)};
}

// The votes that need no landmark: those of the blocks that are in the same position.
void VoteByPosition(const Function& function, const Measured& counterpart,
                    const std::vector<uint32_t>& aligned, std::vector<Ballot>& ballots) {
  const std::vector<double>& counts = counterpart.flow.blocks;
  const bool same_graph = change::SameGraph(*counterpart.function, function);
  for (size_t block = 0; block < ballots.size(); ++block) {
    if (same_graph) ballots[block][counts[block]] += kVotesOfSamePosition;
    if (aligned[block] != change::kNoBlock)
      ballots[block][counts[aligned[block]]] += kVotesOfAlignment;
  }
}

}  // namespace

Votes::Votes(const change::Change& change, const Measurement& measurement,
             const std::vector<double>& allocations)
    : change_(change), allocations_(allocations) {
  for (const Measured& old_one : measurement.functions) {
    if (!old_one.ran) continue;
    const Function& function = *old_one.function;
    for (const Landmark& each : FindLandmarks(change.old_build(), function, Graph(function))) {
      if (each.can_move) movable_[each.key].old_count += old_one.flow.blocks[each.block];
    }
  }
  for (const Function* function : change.new_build().functions) {
    for (const Landmark& each : FindLandmarks(change.new_build(), *function, Graph(*function))) {
      const auto found = each.can_move ? movable_.find(each.key) : movable_.end();
      if (found != movable_.end()) ++found->second.in_new_build;
    }
  }
}

std::vector<Belief> Votes::On(const Function& function, const Graph& graph,
                              const Measured* counterpart,
                              const std::vector<uint32_t>& aligned) const {
  const Build& build = change_.new_build();
  std::vector<Ballot> ballots(graph.size());
  std::vector<Landmark> old_landmarks;
  if (counterpart != nullptr) {
    const Function& old_function = *counterpart->function;
    old_landmarks = FindLandmarks(change_.old_build(), old_function, Graph(old_function));
    VoteByPosition(function, *counterpart, aligned, ballots);
  }
  // Two libraries allocate at different times, so such calls have no vote.
  absl::flat_hash_set<Hash> allocations;
  for (const Block& block : function.blocks) {
    if (!build.IsForeign(block)) continue;
    for (const outline::Instruction& each : block.instructions) {
      if (allocations_[each.callee] > 0)
        allocations.insert(HashOf(Landmark::kCall, build.symbols[each.callee]));
    }
  }

  const std::vector<Landmark> new_landmarks = FindLandmarks(build, function, graph);
  const auto old_count = [&](const Landmark& each) { return counterpart->flow.blocks[each.block]; };
  for (Landmarks old_rest = old_landmarks, new_rest = new_landmarks; !new_rest.empty();) {
    const Landmark first = new_rest.front();
    const Landmarks new_ones = Take(new_rest, first.key);
    const Landmarks old_ones = Take(old_rest, first.key);
    const double votes = VotesOf(first.kind) * (first.is_edited ? kShareOfEditedLine : 1);
    if (allocations.contains(first.key)) continue;
    if (old_ones.size() == new_ones.size()) {
      for (const auto [before, now] : llvm::zip(old_ones, new_ones))
        ballots[now.block][old_count(before)] += votes / static_cast<double>(new_ones.size());
    } else if (old_ones.empty()) {
      // If the new build has it only here, all of its old copies have moved here.
      const auto moved = movable_.find(first.key);
      if (moved != movable_.end() && moved->second.in_new_build == 1)
        ballots[first.block][moved->second.old_count] += votes;
    } else if ((first.kind == Landmark::kPlace || first.kind == Landmark::kCall) &&
               llvm::none_of(old_ones, old_count)) {
      // Which copy became which is unknown, but none of them ever ran.
      for (const Landmark& each : new_ones) ballots[each.block][0] += votes / 2;
    }
  }
  std::vector<Belief> beliefs;
  beliefs.reserve(ballots.size());
  for (const Ballot& ballot : ballots) beliefs.push_back(Winner(ballot));
  return beliefs;
}

}  // namespace cxxremap::estimate
