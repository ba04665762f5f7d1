#include "remap/estimate/samples/new_code.h"

#include <algorithm>
#include <cmath>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "remap/estimate/priors/guess.h"
#include "remap/estimate/solve/fit.h"
#include "remap/estimate/solve/floors.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

using State = NewInstance::State;

// A block that runs within this share as often as its dominator needs no guess.
constexpr double kSameCount = 0.1;

// Keeps the time linear for a switch with thousands of cases.
constexpr uint32_t kMostRivals = 64;

void Raise(std::optional<Count>& count, double least) {
  if (!count || count->value < least) count = Count{least};
}

std::optional<Count> CountOfEdge(const Graph& graph, uint32_t edge,
                                 const std::vector<std::optional<Count>>& counts) {
  const uint32_t target = graph.target[edge];
  return graph.edges_in[target].size() == 1 ? counts[target] : std::nullopt;
}

// The other ways out of the one branch that leads to a block.
struct Rivals {
  Rivals(const Graph& graph, uint32_t block, const std::vector<std::optional<Count>>& counts) {
    if (graph.edges_in[block].size() != 1) return;
    const uint32_t own = graph.edges_in[block].front();
    const uint32_t first = graph.first_edge[graph.source[own]];
    const uint32_t end = std::min(graph.first_edge[graph.source[own] + 1], first + kMostRivals);
    for (uint32_t edge = first; edge < end; ++edge) {
      if (edge == own) continue;
      if (const std::optional<Count> count = CountOfEdge(graph, edge, counts)) {
        measured += count->value;
      } else {
        has_unknown = true;
      }
    }
  }

  double measured = 0;  // The sum of those that have samples.
  bool has_unknown = false;
};

// All samples came from old code, so the flow that they leave unexplained most likely took an old
// way. This makes a branch into wholly new code unlikely beside one, except within a new loop.
void PreferOldWays(const Graph& graph, const Loops& loops,
                   llvm::function_ref<bool(uint32_t)> is_unknown, std::vector<Belief>& edges) {
  std::vector<bool> dominates_old_code(graph.size());
  for (const uint32_t block : llvm::reverse(llvm::drop_begin(graph.order))) {
    if (!is_unknown(block) || dominates_old_code[block])
      dominates_old_code[block] = dominates_old_code[loops.DominatorOf(block)] = true;
  }
  const auto is_old_way = [&](uint32_t edge) {
    return dominates_old_code[graph.target[edge]] && edges[edge].value >= kNever;
  };
  for (const uint32_t block : graph.order) {
    const uint32_t loop = loops.LoopOf(block);
    const bool is_in_new_loop = loop != Loops::kNone && is_unknown(loop);
    if (is_in_new_loop || llvm::none_of(graph.EdgesOut(block), is_old_way)) continue;
    for (const uint32_t edge : graph.EdgesOut(block)) {
      if (!dominates_old_code[graph.target[edge]]) edges[edge].value *= kMostShareOfUnknownPaths;
    }
  }
}

// Replaces the guesses for a block's edges by what the samples say. An edge that is the only way
// into its target has the target's count, and the others share what is left.
void BelieveEdges(const Graph& graph, uint32_t block,
                  const std::vector<std::optional<Count>>& counts, std::vector<Belief>& edges) {
  if (!counts[block]) return;
  double rest = counts[block]->value;
  double guessed = 0;
  for (const uint32_t edge : graph.EdgesOut(block)) {
    const std::optional<Count> count = CountOfEdge(graph, edge, counts);
    rest -= count ? count->value : 0;
    guessed += count ? 0 : edges[edge].value;
  }
  for (const uint32_t edge : graph.EdgesOut(block)) {
    const std::optional<Count> count = CountOfEdge(graph, edge, counts);
    const double weight = count ? count->value : rest * edges[edge].value / guessed;
    // The fit works with logarithms, and could not lift an edge from nothing.
    edges[edge].value = std::max(weight, 0.01 * edges[edge].value);
  }
}

}  // namespace

double WorkIn(const FunctionSamples& samples, const Definition* definition,
              Discriminators discriminators) {
  double work = 0;
  for (const auto& [place, line] : samples.lines) {
    const size_t size =
        definition != nullptr ? definition->At(WithoutOpaqueBits(discriminators, place)).size() : 1;
    work += static_cast<double>(line.count) * static_cast<double>(size);
  }
  return work;
}

NewCode::NewCode(const Definitions& news, Discriminators discriminators,
                 const SampleThresholds& thresholds)
    : news_(news),
      discriminators_(discriminators),
      thresholds_{static_cast<double>(thresholds.cold)},
      allocations_(CountAllocations(news.build())) {}

NewCode::Shape::Shape(const Definition& definition, const change::Build& build,
                      const std::vector<double>& allocations)
    : graph(*definition.function),
      loops(graph),
      edges(GuessEdges(build, *definition.function, graph, loops, allocations)),
      chain(Chain::Of(graph)),
      dominators_outside_loops(graph.size()),
      heads_innermost_loop(graph.size()) {
  for (const uint32_t block : graph.order) {
    const uint32_t loop = loops.LoopOf(block);
    dominators_outside_loops[block] =
        loop == Loops::kNone ? block : dominators_outside_loops[loops.DominatorOf(block)];
    if (loop != block) continue;
    heads_innermost_loop[block] = true;
    if (loops.ParentOf(block) != Loops::kNone) heads_innermost_loop[loops.ParentOf(block)] = false;
  }
}

Work NewCode::Fill(NewInstance& tree, double most, std::optional<Count> calls) {
  most_ = most;
  FillInstance(tree, calls);
  return std::exchange(work_, {});
}

std::optional<uint32_t> NewCode::BlockAt(const Definition& definition, Location place) const {
  const auto code = definition.At(WithoutOpaqueBits(discriminators_, place));
  return code.empty() ? std::nullopt : std::optional(definition.code[code.front()].block);
}

// `calls` is the count of the caller's block.
void NewCode::FillInstance(NewInstance& instance, std::optional<Count> calls) {
  const Definition* definition = instance.definition;
  (instance.has_moved ? work_.carried : work_.measured) +=
      WorkIn(instance.own, definition, discriminators_);
  Counts counts;
  if (definition != nullptr && definition->function != nullptr && instance.has_new_code)
    counts = CountBlocks(instance, calls);
  for (auto& [site, callee] : instance.callees) {
    const std::optional<uint32_t> block =
        counts.empty() ? std::nullopt : BlockAt(*definition, site.first);
    FillInstance(callee, block ? counts[*block] : std::nullopt);
  }
}

// As clang sees them: the highest count of a block's instructions.
NewCode::Counts NewCode::KnownCounts(const NewInstance& instance) const {
  const Definition& definition = *instance.definition;
  Counts counts(definition.function->blocks.size());
  const auto raise = [&](Location place, double count) {
    for (const uint32_t i : definition.At(WithoutOpaqueBits(discriminators_, place)))
      Raise(counts[definition.code[i].block], count);
  };
  for (const auto& [place, line] : instance.own.lines) raise(place, line.count);
  for (const auto& [site, callee] : instance.callees) {
    if (callee.entry) {
      raise(site.first, *callee.entry);
    } else if (callee.definition != nullptr && callee.definition->function != nullptr) {
      if (const std::optional<Count> entry = KnownCounts(callee)[0])
        raise(site.first, entry->value);
    }
  }
  return counts;
}

// Returns the count of each block, and gives the instance those of its new blocks. Where old code
// has no samples, clang is left to find what it found before.
NewCode::Counts NewCode::CountBlocks(NewInstance& instance, std::optional<Count> calls) {
  const Definition& definition = *instance.definition;
  Shape& shape =
      shapes_.try_emplace(&definition, definition, news_.build(), allocations_).first->second;
  const Counts known = KnownCounts(instance);
  Counts counts = known;
  if (!counts[0]) {
    counts[0] = instance.entry ? Count{static_cast<double>(*instance.entry)} : calls;
    for (const uint32_t block : shape.graph.order) {
      if (known[block] && shape.loops.LoopOf(block) == Loops::kNone)
        Raise(counts[0], known[block]->value);
    }
    if (!counts[0]) return counts;
  }
  if (!instance.entry) instance.entry = Scaled(1, counts[0]->value);

  std::vector<bool> is_new(counts.size(), true);
  for (const auto [code, state] : llvm::zip(definition.code, instance.states)) {
    if (state != State::kNew && code.line != 0) is_new[code.block] = false;
  }
  const Guesses guesses = GuessBlocks(shape, is_new, counts);
  for (const uint32_t block : shape.graph.order) {
    if (counts[block]) continue;
    counts[block] = {
        CountToPassOn(guesses.likely[block], guesses.raised[block], WarmCount(thresholds_)),
        !Follows(shape, block, guesses, known, counts)};
  }

  std::vector<bool> needs_count = NeededCounts(shape, is_new, known);
  // A record that is all guesses has nothing that clang could work the rest out from.
  if (!instance.has_record && instance.callees.empty()) needs_count = is_new;
  for (const auto [code, state] : llvm::zip(definition.code, instance.states)) {
    const Count count = counts[code.block].value_or(Count());
    if (state == State::kOld || count.value < 1 || (!known[code.block] && !is_new[code.block]))
      continue;
    const auto next = instance.callees.lower_bound({code.place, {}});
    const bool has_callee = next != instance.callees.end() && next->first.first == code.place;
    if (code.callee != 0 && !has_callee) NoteCall(definition, code, count);
    if (known[code.block]) continue;
    const double raised = guesses.raised[code.block];
    (count.is_guess ? work_.guessed : work_.carried) += CountAsWork(count.value, raised);
    if (!needs_count[code.block] || !code.takes_count || code.line == 0 || has_callee) continue;
    needs_count[code.block] = false;
    instance.has_record = true;
    AddSaturating(instance.own.total, Scaled(1, raised));
    RaiseCount(instance, code.place, Scaled(1, raised));
  }
  return counts;
}

// The blocks that clang would take for cold unless they get a count: a new loop, and a new way out
// of a branch whose old way has samples. Elsewhere its own inference does better than a guess, and
// a function without any count is best left to its rules for code without a profile.
std::vector<bool> NewCode::NeededCounts(const Shape& shape, const std::vector<bool>& is_new,
                                        const Counts& known) {
  const Graph& graph = shape.graph;
  std::vector<bool> needed(graph.size());
  for (const uint32_t block : graph.order) {
    if (shape.loops.LoopOf(block) == block && is_new[block] && !known[block])
      needed[block] = needed[0] = true;
    if (Rivals(graph, block, known).measured > 0) needed[block] = true;
  }
  return needed;
}

// The steps are those of EstimateBody(), with the samples as what is believed of the blocks.
NewCode::Guesses NewCode::GuessBlocks(Shape& shape, const std::vector<bool>& is_new,
                                      const Counts& known) const {
  const Graph& graph = shape.graph;
  const double calls = known[0]->value;
  if (!shape.chain || calls == 0)
    return {std::vector(graph.size(), calls), std::vector(graph.size(), calls)};
  const auto is_unknown = [&](uint32_t block) { return is_new[block] && !known[block]; };

  Beliefs beliefs = {{calls, kTrustInOldCalls}, {}, {}};
  for (const std::optional<Count>& count : known)
    beliefs.blocks.push_back(count ? Belief{count->value, 1} : Belief());
  std::vector<UnknownEdge> unknown_edges;
  for (const auto [edge, guess] : llvm::enumerate(shape.edges)) {
    beliefs.edges.push_back({guess, kTrustInGuess});
    if (is_unknown(graph.target[edge]) && guess >= kNever && guess < 1)
      unknown_edges.push_back({static_cast<uint32_t>(edge), guess});
  }
  PreferOldWays(graph, shape.loops, is_unknown, beliefs.edges);
  for (const uint32_t block : graph.order) BelieveEdges(graph, block, known, beliefs.edges);
  Probabilities probabilities = Fit(graph, *shape.chain, beliefs);
  const auto solve = [&] { return FlowOf(graph, *shape.chain, probabilities); };
  RaiseEdges(graph, shape.loops, unknown_edges, solve(), thresholds_.cold, probabilities);
  const Flow likely = solve();

  const double most = std::max(most_, calls);
  const std::vector<double> entries = LoopEntries(graph, shape.loops, likely);
  std::vector<LoopFloor> floors(graph.size());
  for (const uint32_t block : graph.order) {
    if (shape.heads_innermost_loop[block] && is_unknown(block) && entries[block] >= 1)
      floors[block] = {std::min(kTripsOfSimpleLoop, most / entries[block]), WarmCount(thresholds_)};
  }
  RaiseLoops(graph, shape.loops, floors, likely, probabilities);
  Guesses guesses = {likely.blocks, solve().blocks};
  for (std::vector<double>* counts : {&guesses.likely, &guesses.raised}) {
    for (double& count : *counts) count = std::fmin(count, most);
  }
  return guesses;
}

// Whether a block's count follows from samples: it is that of its dominator, or what its rivals
// leave of that. `counts` has those of the blocks before it.
bool NewCode::Follows(const Shape& shape, uint32_t block, const Guesses& guesses,
                      const Counts& known, const Counts& counts) {
  uint32_t before = shape.loops.DominatorOf(block);
  const Rivals rivals(shape.graph, block, known);
  // The code after a loop runs as often as that before it, however many rounds the loop has.
  if (rivals.measured == 0 && shape.loops.LoopOf(block) == Loops::kNone)
    before = shape.dominators_outside_loops[before];
  const Count base = *counts[before];
  const double rest = base.value - (rivals.has_unknown ? 0 : rivals.measured);
  return !base.is_guess && std::abs(guesses.likely[block] - rest) <= kSameCount * rest;
}

void NewCode::NoteCall(const Definition& caller, const Code& call, Count count) {
  if (const Definition* callee = news_.CalleeOf(caller, call)) {
    Count& sum = new_calls_[callee];
    sum = {sum.value + count.value, count.value > sum.value ? count.is_guess : sum.is_guess};
  } else if (!news_.build().symbol_is_shared[call.callee]) {
    calls_elsewhere_[call.callee] += count.value;
  }
}

}  // namespace cxxremap::estimate
