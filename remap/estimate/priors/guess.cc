#include "remap/estimate/priors/guess.h"

#include <algorithm>
#include <cmath>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/estimate/evidence/landmarks.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

using outline::Instruction;
using outline::Terminator;

// The weights of edges that are all but never taken, beside an ordinary one of 1.
constexpr double kUnwinds = 1e-20;
constexpr double kNoReturn = 1e-10;

// How many calls deep CountAllocations() looks.
constexpr int kCallsToAnAllocator = 3;

double Allocations(const Block& block, const std::vector<double>& by_callee) {
  double sum = 0;
  for (const Instruction& each : block.instructions) sum += by_callee[each.callee];
  return sum;
}

class Guesser {
 public:
  Guesser(const Build& build, const Function& function, const Graph& graph, const Loops& loops,
          const std::vector<double>& allocations)
      : build_(build),
        function_(function),
        graph_(graph),
        loops_(loops),
        never_returns_(graph.size()),
        allocations_(graph.size()),
        can_return_(graph.size()),
        can_avoid_allocating_(graph.size()) {
    std::vector<bool> allocates(graph.size());
    for (const uint32_t number : llvm::reverse(graph.order)) {
      const Block& block = function.blocks[number];
      const double own = Allocations(block, allocations);
      allocates[number] = own > 0;
      never_returns_[number] = NeverReturns(block);
      if (never_returns_[number] || number == 0) continue;
      allocations_[number] += own;
      allocations_[loops_.DominatorOf(number)] += allocations_[number];
    }
    for (const uint32_t block : graph.order) {
      if (function.blocks[block].terminator != Terminator::kReturn) continue;
      graph.MarkBackwards(block, can_return_, [](uint32_t) { return true; });
      graph.MarkBackwards(block, can_avoid_allocating_,
                          [&](uint32_t each) { return !allocates[each]; });
    }
  }

  void GuessBlock(uint32_t block, std::vector<double>& guesses) const {
    Rivals rivals;
    for (const uint32_t edge : graph_.EdgesOut(block)) {
      if (never_returns_[graph_.target[edge]]) continue;
      rivals.fewest_allocations = std::min(rivals.fewest_allocations, AllocationsBehind(edge));
      rivals.one_avoids_allocating |= can_avoid_allocating_[graph_.target[edge]];
      rivals.one_leaves_loop |= loops_.IsExit(edge);
    }
    double total = 0;
    for (const uint32_t edge : graph_.EdgesOut(block)) {
      total += guesses[edge] = Weight(edge, rivals);
    }
    for (const uint32_t edge : graph_.EdgesOut(block)) guesses[edge] /= total;
  }

 private:
  // What the edges out of one block have among them.
  struct Rivals {
    double fewest_allocations = HUGE_VAL;
    bool one_avoids_allocating = false;
    bool one_leaves_loop = false;
  };

  bool NeverReturns(const Block& block) const {
    const auto never_returns = [&](const outline::Edge& edge) {
      return never_returns_[edge.target];
    };
    if (block.terminator == Terminator::kInvoke) return never_returns(block.edges[0]);
    return block.terminator != Terminator::kReturn && llvm::all_of(block.edges, never_returns);
  }

  bool IsOnlyWayIn(uint32_t edge) const { return graph_.edges_in[graph_.target[edge]].size() == 1; }

  double AllocationsBehind(uint32_t edge) const {
    return IsOnlyWayIn(edge) ? allocations_[graph_.target[edge]] : 0;
  }

  bool LeadsToCall(uint32_t edge) const {
    const auto is_call = [&](const Instruction& each) { return CallsFunction(build_, each); };
    return IsOnlyWayIn(edge) &&
           llvm::any_of(function_.blocks[graph_.target[edge]].instructions, is_call);
  }

  double Weight(uint32_t edge, const Rivals& rivals) const {
    const Block& block = function_.blocks[graph_.source[edge]];
    const uint32_t position = edge - graph_.first_edge[graph_.source[edge]];
    const uint32_t target = graph_.target[edge];
    if (block.terminator == Terminator::kInvoke) return position == 0 ? 1 : kUnwinds;
    if (position == 0 && SuspendsCoroutine(build_.outline, block)) return kUnwinds;
    // A loop that runs destructors before a throw, or that exit() follows, still ends.
    const bool is_only_end = loops_.IsExit(edge) && !can_return_[graph_.source[edge]];
    if (never_returns_[target] && !is_only_end) return kNoReturn;
    if (const uint32_t expected = block.edges[position].expected_weight) return expected;

    const bool if_not_null =
        block.condition.with_null && position == (block.condition.negated ? 0 : 1);
    if (if_not_null && !loops_.IsExit(edge)) return 1;  // if (p) delete p;
    if (rivals.one_avoids_allocating && !can_avoid_allocating_[target]) return kMustAllocate;
    if (loops_.IsExit(edge)) return kLeavesLoop;
    if (rivals.one_leaves_loop) return 1;
    if (AllocationsBehind(edge) > rivals.fewest_allocations) return kAllocatesMore;
    return LeadsToCall(edge) ? kCalls : 1;
  }

  const Build& build_;
  const Function& function_;
  const Graph& graph_;
  const Loops& loops_;

  // By block.
  std::vector<bool> never_returns_;  // It can only end in a throw or an abort.
  std::vector<double> allocations_;  // In it, and in the blocks that it dominates.
  std::vector<bool> can_return_;
  std::vector<bool> can_avoid_allocating_;  // Some way from it to a return has no allocation.
};

}  // namespace

std::vector<double> GuessEdges(const Build& build, const Function& function, const Graph& graph,
                               const Loops& loops, const std::vector<double>& allocations) {
  const Guesser guesser(build, function, graph, loops, allocations);
  std::vector<double> guesses(graph.source.size());
  for (uint32_t block = 0; block < graph.size(); ++block) guesser.GuessBlock(block, guesses);
  return guesses;
}

std::vector<double> CountAllocations(const Build& build) {
  std::vector<double> allocations;
  allocations.reserve(build.outline.strings.size());
  for (const llvm::StringRef name : build.outline.strings) {
    // operator new, new[], delete and delete[].
    const bool allocates =
        llvm::is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, name.take_front(4)) ||
        llvm::is_contained({"malloc", "calloc", "realloc"}, name);
    allocations.push_back(allocates ? 1 : 0);
  }
  for (int round = 0; round < kCallsToAnAllocator; ++round) {
    const std::vector<double> known = allocations;
    for (const Function* function : build.functions) {
      const Id symbol = build.outline.SymbolOf(*function);
      if (symbol == 0 || !build.IsForeign(*function)) continue;
      double sum = 0;
      for (const Block& block : function->blocks) sum += Allocations(block, known);
      allocations[symbol] = std::max(sum, known[symbol]);
    }
  }
  return allocations;
}

}  // namespace cxxremap::estimate
