#include "remap/estimate/solve/body.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/estimate/evidence/landmarks.h"
#include "remap/estimate/priors/guess.h"
#include "remap/estimate/solve/fit.h"
#include "remap/estimate/solve/floors.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

using outline::Terminator;

bool AreNear(double a, double b, double factor) {
  return a + 1 < factor * (b + 1) && b + 1 < factor * (a + 1);
}

class BodyEstimator {
 public:
  BodyEstimator(const Evidence& evidence, const Function& function, const Graph& graph,
                const Measured* counterpart)
      : evidence_(evidence),
        build_(evidence.change.new_build()),
        function_(function),
        graph_(graph),
        loops_(graph),
        counterpart_(counterpart),
        warm_(WarmCount(evidence.thresholds)),
        guesses_(GuessEdges(build_, function, graph, loops_, evidence.allocations)) {}

  std::optional<BodyEstimate> Run(Calls calls) && {
    std::optional<Chain> chain = Chain::Of(graph_);
    if (!chain) return std::nullopt;
    GatherEvidence();
    if (!BelieveCalls(calls)) return std::nullopt;
    DropVotesAgainstMeasuredBranches();
    DropLikelyBranchesOfEndlessLoops();
    for (const double guess : guesses_) beliefs_.edges.push_back({guess, kTrustInGuess});
    for (const uint32_t block : graph_.order) BelieveEdges(block);

    Probabilities probabilities = Fit(graph_, *chain, beliefs_);
    const auto solve = [&] { return FlowOf(graph_, *chain, probabilities); };
    RaiseEdges(graph_, loops_, UnknownEdges(), solve(), evidence_.thresholds.cold, probabilities);
    const Flow likely = solve();
    BodyEstimate estimate;
    estimate.may_run = EdgesThatMayRun(likely);
    const std::vector<LoopFloor> floors = FloorsOfLoops(likely, estimate.may_run);
    RaiseLoops(graph_, loops_, floors, likely, probabilities);
    estimate.flow = solve();
    if (!llvm::all_of(estimate.flow.blocks, [](double count) { return std::isfinite(count); }))
      return std::nullopt;
    estimate.expected = ExpectedCounts(likely, estimate);
    estimate.is_carried = CarriedBlocks(likely, floors, calls);
    estimate.is_all_guessed = IsAllGuessed();
    return estimate;
  }

 private:
  bool IsVoted(uint32_t block) const { return beliefs_.blocks[block].trust > 0; }
  bool IsOnlyWayIn(uint32_t edge) const {
    const auto is_other_way = [&](uint32_t in) { return in != edge && !loops_.IsBackEdge(in); };
    const auto& ways = graph_.edges_in[graph_.target[edge]];
    return !loops_.IsBackEdge(edge) && ways.size() <= 3 && llvm::none_of(ways, is_other_way);
  }

  // What the old profile has for one edge, if anything.
  std::optional<double> CountOf(uint32_t edge) const {
    const uint32_t block = graph_.source[edge];
    if (branches_[block].counts.empty()) return std::nullopt;
    return branches_[block].counts[edge - graph_.first_edge[block]];
  }

  bool IsMeasured(uint32_t edge) const {
    return branches_[graph_.source[edge]].basis == Basis::kMeasured && CountOf(edge);
  }

  void GatherEvidence() {
    const std::vector<uint32_t> aligned =
        counterpart_ != nullptr
            ? change::AlignBlocks(evidence_.change, *counterpart_->function, function_)
            : std::vector(graph_.size(), change::kNoBlock);
    beliefs_.blocks = evidence_.votes.On(function_, graph_, counterpart_, aligned);
    branches_.resize(graph_.size());
    for (const uint32_t number : graph_.order) {
      const Block& block = function_.blocks[number];
      if (llvm::is_contained({Terminator::kBranch, Terminator::kSwitch, Terminator::kInvoke},
                             block.terminator))
        branches_[number] = evidence_.branches.Of(function_, block, counterpart_, aligned[number]);
    }
  }

  // Returns false if there is nothing to go by.
  bool BelieveCalls(Calls calls) {
    beliefs_.calls = {calls.count, 1};
    if (counterpart_ != nullptr) {
      beliefs_.calls.trust = kTrustInOldCalls;
      const double before = counterpart_->flow.blocks[0];
      if (calls.count == before) return true;
      scale_ = calls.count / std::max(before, 1.0);
      for (Belief& block : beliefs_.blocks) block.value *= scale_;
      for (BranchCounts& branch : branches_) branch.basis = std::min(branch.basis, Basis::kLikely);
      return true;
    }
    if (llvm::any_of(beliefs_.blocks, [](Belief each) { return each.value > 0; })) {
      // Measured code has moved here. If no direct call leads here, its counts say how often.
      if (calls.count < 1) beliefs_.calls = {1, 0.02};
      return true;
    }
    beliefs_.blocks.assign(graph_.size(), {});
    return calls.count > 0;
  }

  // If the two arms of an `if` change places under the same condition, the counts stay with the
  // condition. The code in each arm then votes for the count that it had in the other.
  void DropVotesAgainstMeasuredBranches() {
    std::vector<bool> dropped(graph_.size());
    for (const uint32_t block : graph_.order) {
      if (block != 0 && dropped[loops_.DominatorOf(block)]) dropped[block] = true;
      if (dropped[block]) beliefs_.blocks[block] = {};
      for (const uint32_t edge : graph_.EdgesOut(block)) {
        const uint32_t target = graph_.target[edge];
        if (!dropped[block] && IsMeasured(edge) && IsOnlyWayIn(edge) && IsVoted(target))
          dropped[target] = (*CountOf(edge) > 0) != (beliefs_.blocks[target].value > 0);
      }
    }
  }

  // A branch elsewhere may never have gone the way that here is the only one out of a loop. By its
  // counts the loop would run for ever.
  void DropLikelyBranchesOfEndlessLoops() {
    std::vector<bool> is_left(graph_.size());
    std::vector<uint32_t> never_taken;
    for (uint32_t edge = 0; edge < guesses_.size(); ++edge) {
      if (!loops_.IsExit(edge) || guesses_[edge] < kNever) continue;
      if (CountOf(edge) == 0) {
        never_taken.push_back(graph_.source[edge]);
      } else {
        is_left[loops_.LoopOf(graph_.source[edge])] = true;
      }
    }
    for (const uint32_t block : never_taken) {
      if (!is_left[loops_.LoopOf(block)] && branches_[block].basis == Basis::kLikely)
        branches_[block] = {};
    }
  }

  // What the votes say of a block's edges, where an edge is the only way into its target.
  std::vector<std::optional<double>> VotedEdges(uint32_t block) const {
    std::vector<std::optional<double>> counts;
    for (const uint32_t edge : graph_.EdgesOut(block)) {
      const uint32_t target = graph_.target[edge];
      const bool known = IsVoted(target) && graph_.edges_in[target].size() == 1;
      counts.push_back(known ? std::optional(beliefs_.blocks[target].value) : std::nullopt);
    }
    return counts;
  }

  // Replaces the guesses for a block's edges by the old branch's counts, or else by the votes.
  void BelieveEdges(uint32_t block) {
    if (graph_.EdgesOut(block).size() < 2) return;
    const Basis basis = branches_[block].basis;
    const std::vector<std::optional<double>> voted = VotedEdges(block);
    const auto& counts = basis != Basis::kGuessed ? branches_[block].counts : voted;
    double known = 0;
    double unknown_share = 0;
    for (const auto [edge, count] : llvm::zip(graph_.EdgesOut(block), counts)) {
      known += count.value_or(0);
      unknown_share += count ? 0 : guesses_[edge];
    }
    // What is left for the edges that have no count.
    const double arrivals = beliefs_.blocks[block].value;
    if (basis == Basis::kGuessed && arrivals == 0 && unknown_share > 0) return;
    const double rest =
        basis == Basis::kGuessed ? std::max(arrivals - known, 0.0) : known * unknown_share;
    if (known + rest == 0) return;

    const double trust = basis == Basis::kGuessed ? kTrustInGuess : kTrustInOldBranch;
    for (const auto [edge, count, votes] : llvm::zip(graph_.EdgesOut(block), counts, voted)) {
      double share = (count ? *count : rest * guesses_[edge] / unknown_share) / (known + rest);
      // The fit works with logarithms, and could not lift an edge from nothing. One that was never
      // taken gets a hundredth of a count, or what the votes have for it.
      if (share == 0) {
        share = (votes.value_or(0) + 0.01 * guesses_[edge]) /
                (arrivals > 0 ? arrivals : evidence_.thresholds.hottest);
      }
      beliefs_.edges[edge] = {share, trust};
    }
  }

  std::vector<UnknownEdge> UnknownEdges() const {
    std::vector<UnknownEdge> unknown;
    for (uint32_t edge = 0; edge < guesses_.size(); ++edge) {
      if (IsMeasured(edge) || guesses_[edge] < kNever || guesses_[edge] == 1) continue;
      unknown.push_back({edge, guesses_[edge]});
    }
    return unknown;
  }

  std::vector<bool> EdgesThatMayRun(const Flow& flow) const {
    std::vector<bool> blocks(graph_.size());
    std::vector<bool> edges(guesses_.size());
    blocks[0] = true;
    for (const uint32_t block : graph_.order) {
      for (const uint32_t edge : graph_.EdgesOut(block)) {
        const bool is_taken = IsMeasured(edge) ? *CountOf(edge) > 0 : guesses_[edge] >= kNever;
        edges[edge] = flow.edges[edge] >= 0.5 || (blocks[block] && is_taken);
        if (edges[edge]) blocks[graph_.target[edge]] = true;
      }
    }
    return edges;
  }

  // What a loop's own blocks show, without those of its inner loops.
  struct LoopFacts {
    uint32_t main_exit = Loops::kNone;  // The one that it takes most often.
    double chance_to_leave = 0;         // In each round, by the exits that were measured.
    double old_count = 0;  // The most that the old profile saw of it, before any scaling.
    bool has_inner_loop = false;
    bool may_vectorise = true;
  };

  // By header.
  std::vector<LoopFacts> FactsOfLoops(const Flow& flow) const {
    std::vector<LoopFacts> facts(graph_.size());
    const auto is_call = [&](const outline::Instruction& each) {
      return CallsFunction(build_, each);
    };
    for (const uint32_t block : graph_.order) {
      const uint32_t header = loops_.LoopOf(block);
      if (header == Loops::kNone) continue;
      LoopFacts& loop = facts[header];
      loop.old_count = std::max(loop.old_count, beliefs_.blocks[block].value / scale_);
      loop.may_vectorise &= llvm::none_of(function_.blocks[block].instructions, is_call);
      if (block == header && loops_.ParentOf(header) != Loops::kNone)
        facts[loops_.ParentOf(header)].has_inner_loop = true;
      for (const uint32_t edge : graph_.EdgesOut(block)) {
        loop.old_count = std::max(loop.old_count, CountOf(edge).value_or(0));
        if (!loops_.IsExit(edge)) continue;
        loop.may_vectorise &= !function_.blocks[block].condition.with_null;
        if (loop.main_exit == Loops::kNone || flow.edges[edge] > flow.edges[loop.main_exit])
          loop.main_exit = edge;
        if (IsMeasured(edge)) loop.chance_to_leave += beliefs_.edges[edge].value;
      }
    }
    return facts;
  }

  // By header. A loop's length is known if its main exit was measured, or if it was warm and still
  // is.
  std::vector<LoopFloor> FloorsOfLoops(const Flow& flow, const std::vector<bool>& may_run) const {
    const std::vector<LoopFacts> facts = FactsOfLoops(flow);
    const auto enters = [&](uint32_t edge) { return may_run[edge] && !loops_.IsBackEdge(edge); };
    std::vector<LoopFloor> floors(graph_.size());
    for (const uint32_t header : graph_.order) {
      if (loops_.LoopOf(header) != header || llvm::none_of(graph_.edges_in[header], enters))
        continue;
      const LoopFacts& loop = facts[header];
      const uint32_t exit = loop.main_exit;
      if (exit != Loops::kNone && IsMeasured(exit) && CountOf(exit) > 0) {
        // Wrong votes may have cut it short, so it keeps at least half of its measured rounds.
        floors[header].trips = 0.5 / loop.chance_to_leave;
      } else if (loop.old_count < warm_ || flow.blocks[header] < warm_) {
        const double trips = loop.may_vectorise ? kTripsOfSimpleLoop : kTripsOfOtherLoop;
        floors[header] = {loop.has_inner_loop ? 1 : trips, warm_};
      }
    }
    return floors;
  }

  // No guess exceeds the hottest old count.
  std::vector<double> ExpectedCounts(const Flow& likely, const BodyEstimate& estimate) const {
    std::vector<double> counts(graph_.size());
    for (uint32_t block = 0; block < graph_.size(); ++block) {
      const auto may_run = [&](uint32_t edge) { return estimate.may_run[edge]; };
      if (block != 0 && llvm::none_of(graph_.edges_in[block], may_run)) continue;
      counts[block] =
          std::max(1.0, CountToPassOn(likely.blocks[block], estimate.flow.blocks[block], warm_));
      if (!IsVoted(block)) counts[block] = std::min(counts[block], evidence_.thresholds.hottest);
    }
    return counts;
  }

  std::vector<bool> CarriedBlocks(const Flow& flow, const std::vector<LoopFloor>& floors,
                                  Calls calls) const {
    std::vector<bool> carried(graph_.size());
    for (const uint32_t block : graph_.order) {
      const double count = flow.blocks[block];
      const uint32_t loop = loops_.LoopOf(block);
      if ((loop != Loops::kNone && floors[loop].count > 0) ||
          (calls.is_guessed && counterpart_ != nullptr))
        continue;
      const auto carries_most = [&](uint32_t edge) {
        const bool is_known = guesses_[edge] > 1 - kNever || CountOf(edge);
        const bool enters_loop = loop == block && !loops_.IsBackEdge(edge);
        return carried[graph_.source[edge]] && is_known &&
               (enters_loop || 2 * flow.edges[edge] >= count);
      };
      const uint32_t dominator = loops_.DominatorOf(block);
      carried[block] = (IsVoted(block) && AreNear(count, beliefs_.blocks[block].value, 2)) ||
                       (block == 0 && calls.count > 0 && !calls.is_guessed) ||
                       (carried[dominator] && AreNear(count, flow.blocks[dominator], 1.1)) ||
                       llvm::any_of(graph_.edges_in[block], carries_most);
    }
    return carried;
  }

  bool IsAllGuessed() const {
    for (const auto [kind, sites] : llvm::enumerate(function_.sites)) {
      for (size_t index = 0; index < sites.size(); ++index) {
        if (!evidence_.values.At(function_, counterpart_, kind, index).empty()) return false;
      }
    }
    const auto is_guessed = [](const BranchCounts& each) { return each.basis == Basis::kGuessed; };
    const auto is_voted = [](const Belief& each) { return each.value > 0; };
    const auto is_open = [](double guess) { return guess > kNever && guess < 1 - kNever; };
    return llvm::any_of(guesses_, is_open) && llvm::all_of(branches_, is_guessed) &&
           llvm::none_of(llvm::drop_begin(beliefs_.blocks), is_voted);
  }

  const Evidence& evidence_;
  const Build& build_;
  const Function& function_;
  const Graph& graph_;
  const Loops loops_;
  const Measured* counterpart_;
  const double warm_;
  const std::vector<double> guesses_;   // By edge.
  std::vector<BranchCounts> branches_;  // By block.
  Beliefs beliefs_;
  double scale_ = 1;  // How many times as often it is called as its counterpart was.
};

}  // namespace

Evidence::Evidence(const change::Change& change, const Measurement& measurement)
    : change(change),
      thresholds(measurement.thresholds),
      allocations(CountAllocations(change.new_build())),
      branches(change, measurement),
      votes(change, measurement, allocations),
      values(change, measurement) {}

std::optional<BodyEstimate> EstimateBody(const Evidence& evidence, const Function& function,
                                         const Graph& graph, const Measured* counterpart,
                                         Calls calls) {
  return BodyEstimator(evidence, function, graph, counterpart).Run(calls);
}

}  // namespace cxxremap::estimate
