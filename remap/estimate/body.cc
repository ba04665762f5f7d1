#include "remap/estimate/body.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/guess.h"

namespace cxxremap::estimate {
namespace {

using outline::Terminator;

constexpr double kTrustInGuess = 0.2;
constexpr double kTrustInMeasure = 0.5;
constexpr double kTrustInLimit = 30;

// New code gets at least this much of what its guessed probability would give it.
constexpr double kBenefitOfTheDoubt = 0.2;

class Body {
 public:
  Body(const Change& change, const Function& function, const Graph& graph,
       const Measured* counterpart)
      : change_(change),
        function_(function),
        graph_(graph),
        counterpart_(counterpart),
        guesses_(GuessEdges(change.new_build, function, graph, change.allocations)),
        unseen_(guesses_.size()) {
    beliefs_.blocks = VoteOnBlocks(change, function, graph, counterpart);
  }

  // Returns false if there is nothing to go by.
  bool WeighCalls(Calls calls) {
    const bool has_counts =
        llvm::any_of(beliefs_.blocks, [](Belief each) { return each.value > 0; });
    if (counterpart_ != nullptr) {
      const double before = counterpart_->flow.blocks[0];
      beliefs_.calls = {before, 1};
      const double now = std::max(0.0, before - calls.in_old_build) + calls.count;
      // It has gained callers, or is no longer inlined in them. That it has lost some is less sure,
      // and to be too hot does less harm.
      if (before > 0 && now > 2 * before) {
        for (Belief& block : beliefs_.blocks) block.value *= now / before;
        beliefs_.calls.value = now;
      }
    } else if (has_counts) {
      beliefs_.calls = {std::max(calls.count, 1.0), calls.count >= 1 ? 1 : 0.02};
    } else {
      if (calls.count > 0) beliefs_.blocks.assign(graph_.size(), {});
      beliefs_.calls = {calls.count, 1};
      return calls.count >= 0.5 || calls.complete;
    }
    return true;
  }

  std::optional<Flow> Solve() {
    std::optional<Chain> chain = Chain::Of(graph_);
    if (!chain) return std::nullopt;
    for (const Guess& guess : guesses_)
      beliefs_.edges.push_back({guess.probability, kTrustInGuess});
    for (const uint32_t block : graph_.order) WeighEdges(block);
    Flow flow = Fit(graph_, *chain, beliefs_);
    if (AddLimits(flow)) flow = Fit(graph_, *chain, beliefs_);
    // One runaway loop would raise the count from which clang calls anything hot.
    const double most = *std::max_element(flow.blocks.begin(), flow.blocks.end());
    if (!std::isfinite(most)) return std::nullopt;
    const double scale = std::min(1.0, 2 * change_.hottest / std::max(most, 1.0));
    for (auto* counts : {&flow.blocks, &flow.edges}) {
      for (double& count : *counts) count *= scale;
    }
    return flow;
  }

 private:
  // What the old profile has for the edges of a branch or switch. Empty if it has nothing.
  std::vector<std::optional<double>> MeasuredEdges(const Block& block) const {
    if (block.terminator == Terminator::kSwitch) {
      return change_.evidence.CaseCounts(counterpart_, function_, block);
    }
    const std::optional<double> share = change_.evidence.ShareTrue(counterpart_, block.condition);
    if (!share) return {};
    return {share, 1 - *share};
  }

  // What the votes say of them, where an edge is the only way into a block.
  std::vector<std::optional<double>> VotedEdges(uint32_t block) const {
    std::vector<std::optional<double>> counts;
    for (const uint32_t edge : graph_.EdgesOut(block)) {
      const Belief& target = beliefs_.blocks[graph_.target[edge]];
      const bool known = target.trust > 0 && graph_.edges_in[graph_.target[edge]].size() == 1;
      counts.push_back(known ? std::optional(target.value) : std::nullopt);
    }
    return counts;
  }

  void WeighEdges(uint32_t number) {
    const Block& block = function_.blocks[number];
    if (block.terminator != Terminator::kBranch && block.terminator != Terminator::kSwitch) return;
    std::vector<std::optional<double>> counts = MeasuredEdges(block);
    const std::vector<std::optional<double>> voted = VotedEdges(number);
    const bool measured = !counts.empty();
    double total = 0;
    if (!measured) {
      counts = voted;
      total = beliefs_.blocks[number].value;
    }
    double known = 0;
    double unknown_share = 0;
    for (const auto [edge, count] : llvm::zip(graph_.EdgesOut(number), counts)) {
      known += count.value_or(0);
      unknown_share += count ? 0 : guesses_[edge].probability;
      unseen_[edge] = !count && guesses_[edge].probability > kNever;
    }
    if (!measured && total == 0 && unknown_share > 0) return;
    if (known + total == 0) return;
    const double rest = std::max(total - known, known * unknown_share * (measured ? 1 : 0));
    // An edge that was never taken stays so, unless the votes are for it. The fit could not lift it
    // from almost nothing.
    const double arrivals =
        beliefs_.blocks[number].value > 0 ? beliefs_.blocks[number].value : change_.hottest;
    for (const auto [edge, count, votes] : llvm::zip(graph_.EdgesOut(number), counts, voted)) {
      const double guess = guesses_[edge].probability;
      double share = (count ? *count : rest * guess / unknown_share) / (known + rest);
      if (share == 0) share = (votes.value_or(0) + 0.01 * guess) / arrivals;
      beliefs_.edges[edge] = {share, measured ? kTrustInMeasure : kTrustInGuess};
    }
  }

  // Returns true if some block is colder or hotter than it may be.
  bool AddLimits(const Flow& flow) {
    bool added = false;
    const auto limit = [&](uint32_t block, double count) {
      beliefs_.blocks[block] = {count, kTrustInLimit};
      added = true;
    };
    // The old code's counts leave nothing for a new path beside it, yet someone wrote it to be run.
    for (size_t edge = 0; edge < unseen_.size(); ++edge) {
      const uint32_t target = graph_.target[edge];
      if (!unseen_[edge] || beliefs_.blocks[target].trust > 0) continue;
      const double arrivals = flow.blocks[graph_.source[edge]];
      const double chances =
          guesses_[edge].leaves_loop ? std::min(arrivals, flow.blocks[0]) : arrivals;
      const double least = chances * guesses_[edge].probability * kBenefitOfTheDoubt;
      if (least >= 1 && flow.blocks[target] < least) limit(target, least);
    }
    const auto hottest = std::max_element(flow.blocks.begin(), flow.blocks.end());
    if (*hottest > 2 * change_.hottest) limit(hottest - flow.blocks.begin(), change_.hottest);
    return added;
  }

  const Change& change_;
  const Function& function_;
  const Graph& graph_;
  const Measured* counterpart_;
  const std::vector<Guess> guesses_;
  std::vector<bool> unseen_;  // By edge: the old profile says nothing of it.
  Beliefs beliefs_;
};

}  // namespace

std::optional<Flow> EstimateBody(const Change& change, const Function& function, const Graph& graph,
                                 const Measured* counterpart, Calls calls) {
  Body body(change, function, graph, counterpart);
  return body.WeighCalls(calls) ? body.Solve() : std::nullopt;
}

}  // namespace cxxremap::estimate
