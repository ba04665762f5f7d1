#include "remap/estimate/samples/new_code.h"

#include <algorithm>
#include <cmath>

#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/priors/guess.h"
#include "remap/estimate/tuning.h"

namespace cxxremap::estimate {
namespace {

using State = NewInstance::State;

// Any block may end the call with this probability, so that an endless loop has a count too.
constexpr double kLeak = 1e-5;

// A block that runs within this share as often as its dominator needs no guess.
constexpr double kSameCount = 0.01;

// Keeps the time linear for a switch with thousands of cases.
constexpr uint32_t kMostRivals = 64;

void Raise(std::optional<Count>& count, double least) {
  if (!count || count->value < least) count = Count{least};
}

// The other ways out of the one branch that leads to a block.
struct Rivals {
  Rivals(const Graph& graph, const std::vector<double>& probabilities, uint32_t block,
         const std::vector<std::optional<Count>>& counts) {
    if (graph.edges_in[block].size() != 1) return;
    const uint32_t own = graph.edges_in[block].front();
    const uint32_t first = graph.first_edge[graph.source[own]];
    const uint32_t end = std::min(graph.first_edge[graph.source[own] + 1], first + kMostRivals);
    double unknown = probabilities[own];
    for (uint32_t edge = first; edge < end; ++edge) {
      const uint32_t rival = graph.target[edge];
      if (edge == own) continue;
      if (counts[rival] && graph.edges_in[rival].size() == 1) {
        measured += counts[rival]->value;
      } else {
        unknown += probabilities[edge];
      }
    }
    share_of_rest = unknown > 0 ? probabilities[own] / unknown : 0;
  }

  double measured = 0;       // The sum of those that have samples.
  double share_of_rest = 0;  // What the block gets of the flow that they leave.
};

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

NewCode::NewCode(const Definitions& news, Discriminators discriminators)
    : news_(news), discriminators_(discriminators), allocations_(CountAllocations(news.build())) {}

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

// How often each block runs for one call, if no branch goes to a block that is known not to run.
std::vector<double> NewCode::Frequencies(Shape& shape, const Counts& known) {
  const Graph& graph = shape.graph;
  std::vector<double> frequencies(graph.size(), shape.chain ? 0 : 1);
  if (!shape.chain) return frequencies;
  std::vector<double> edges = shape.edges;
  std::vector<double> leaving(graph.size(), 1);
  for (uint32_t block = 0; block < graph.size(); ++block) {
    double sum = 0;
    for (const uint32_t edge : graph.EdgesOut(block)) {
      const std::optional<Count>& target = known[graph.target[edge]];
      if (target && target->value == 0 && !shape.loops.IsExit(edge)) edges[edge] *= kLeak;
      sum += edges[edge];
    }
    if (sum == 0) continue;
    for (const uint32_t edge : graph.EdgesOut(block)) edges[edge] *= (1 - kLeak) / sum;
    leaving[block] = kLeak;
  }
  shape.chain->SetProbabilities(edges, leaving);
  frequencies[0] = 1;
  shape.chain->Forwards(frequencies);
  return frequencies;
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
  GuessBlocks(shape, is_new, counts);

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
    (count.is_guess ? work_.guessed : work_.carried) += count.value;
    if (!needs_count[code.block] || !code.takes_count || code.line == 0 || has_callee) continue;
    needs_count[code.block] = false;
    instance.has_record = true;
    AddSaturating(instance.own.total, Scaled(1, count.value));
    RaiseCount(instance, code.place, Scaled(1, count.value));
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
    if (Rivals(graph, shape.edges, block, known).measured > 0) needed[block] = true;
  }
  return needed;
}

// A block without a count gets what its rivals leave. Without any, it gets the count of its
// dominator, times what the graph suggests.
void NewCode::GuessBlocks(Shape& shape, const std::vector<bool>& is_new, Counts& counts) const {
  const Counts known = counts;
  const std::vector<double> frequencies = Frequencies(shape, known);
  for (const uint32_t block : llvm::drop_begin(shape.graph.order)) {
    if (known[block]) continue;
    uint32_t before = shape.loops.DominatorOf(block);
    const Rivals rivals(shape.graph, shape.edges, block, known);
    // The code after a loop runs as often as that before it, however many rounds the loop has.
    if (rivals.measured == 0 && shape.loops.LoopOf(block) == Loops::kNone)
      before = shape.dominators_outside_loops[before];
    const Count base = *counts[before];
    double ratio = frequencies[before] > 0 ? frequencies[block] / frequencies[before] : 0;
    bool follows = std::abs(ratio - 1) <= kSameCount;
    if (rivals.measured > 0 && base.value > 0 && ratio > kNever) {
      const double rest = rivals.share_of_rest * (1 - rivals.measured / base.value);
      const double least = std::min(ratio, kMostShareOfUnknownPaths);
      follows = rest >= least && rivals.share_of_rest >= 1 - kSameCount;
      ratio = std::max(rest, least);
    } else if (is_new[block] && shape.heads_innermost_loop[block] && ratio > kNever) {
      ratio = std::max(ratio, kTripsOfSimpleLoop);
    }
    counts[block] = {std::min(base.value * ratio, std::max(most_, base.value)),
                     base.is_guess || !follows};
  }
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
