#include "remap/estimate/evidence/branches.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/change/bodies.h"
#include "remap/estimate/evidence/landmarks.h"

namespace cxxremap::estimate {
namespace {

using outline::Condition;
using outline::Terminator;

// An invoke is like a branch on whether its call returns.
Condition ConditionOf(const Block& block) {
  if (block.terminator != Terminator::kInvoke || block.instructions.empty()) return block.condition;
  const outline::Instruction& call = block.instructions.back();
  return {call.location, static_cast<uint16_t>(~call.opcode)};  // Not a test of its result.
}

// The first line that a case leads to. A new enumerator renumbers the cases, but not this.
Hash DestinationOf(const Build& build, const Function& function, const outline::Edge& edge) {
  // Instrumentation puts empty blocks on edges.
  const Block* block = &function.blocks[edge.target];
  for (int steps = 0; steps < 3 && block->instructions.empty() && block->edges.size() == 1; ++steps)
    block = &function.blocks[block->edges[0].target];
  for (const outline::Instruction& instruction : block->instructions) {
    const InlineStack stack(build, instruction.location);
    const outline::Location& location = build.outline.locations[instruction.location];
    if (!stack.frames.empty() && (stack.complete || location.inlined_at != 0))
      return HashOf(build.lines[location.line], instruction.opcode);
  }
  return 0;
}

// The ways in which the cases of a switch are added up.
enum CaseKey : uint8_t { kTotal, kByBoth, kByValue, kByDestination };

}  // namespace

Branches::Branches(const change::Change& change, const Measurement& measurement) : change_(change) {
  for (const Measured& old_one : measurement.functions) {
    if (old_one.ran) Add(old_one);
  }
}

void Branches::Add(const Measured& old_one) {
  const Function& function = *old_one.function;
  const std::vector<uint32_t>& first_edge = first_edges_[&old_one] = Graph(function).first_edge;
  for (const auto [number, block] : llvm::enumerate(function.blocks)) {
    const double* const counts = old_one.flow.edges.data() + first_edge[number];
    if (old_one.flow.blocks[number] == 0) continue;
    if (block.terminator == Terminator::kSwitch) AddSwitch(old_one, block, counts);
    if (block.terminator == Terminator::kBranch ||
        (block.terminator == Terminator::kInvoke && counts[1] > 0)) {
      AddCondition(old_one, ConditionOf(block), counts[0], counts[1]);
    }
  }
  for (const outline::Select& select : function.selects) {
    const auto held = static_cast<double>(old_one.record->counters[select.counter]);
    AddCondition(old_one, select.condition, held,
                 std::max(0.0, old_one.flow.blocks[select.block] - held));
  }
}

void Branches::AddCondition(const Measured& old_one, const Condition& condition, double held,
                            double failed) {
  if (held + failed == 0) return;
  if (condition.negated) std::swap(held, failed);
  for (const Hash key : KeysOf(&old_one, InlineStack(change_.old_build(), condition.location))) {
    Outcomes& outcomes =
        conditions_.try_emplace(HashOf(key, condition.test), Outcomes{0, 0, condition})
            .first->second;
    outcomes.held += held;
    outcomes.failed += failed;
  }
}

void Branches::AddSwitch(const Measured& old_one, const Block& block, const double* counts) {
  const Keys keys = KeysOf(&old_one, InlineStack(change_.old_build(), block.condition.location));
  if (!keys.empty()) conditions_.try_emplace(HashOf(keys[0]), Outcomes{0, 0, block.condition});
  for (const auto [i, edge] : llvm::enumerate(block.edges)) {
    const Hash destination = DestinationOf(change_.old_build(), *old_one.function, edge);
    for (const Hash key : keys) {
      for (const Hash each :
           {HashOf(key, kTotal), HashOf(key, kByBoth, edge.case_value, destination),
            HashOf(key, kByValue, edge.case_value), HashOf(key, kByDestination, destination)}) {
        cases_[each] += counts[i];
      }
    }
  }
}

BranchCounts Branches::Of(const Function& function, const Block& block, const Measured* counterpart,
                          uint32_t aligned) const {
  BranchCounts by_source = block.terminator == Terminator::kSwitch
                               ? OfSwitch(function, block, counterpart)
                               : Of(ConditionOf(block), counterpart);
  if (aligned == change::kNoBlock) return by_source;
  // On a line that was edited or split, a place may be taken for its neighbour.
  const bool is_intact = InlineStack(change_.new_build(), ConditionOf(block).location).intact;
  BranchCounts by_code = OfAligned(block, *counterpart, aligned);
  if (!is_intact && by_code.basis == Basis::kMeasured) return by_code;
  if (!is_intact) by_source.basis = std::min(by_source.basis, Basis::kLikely);
  return by_code.basis > by_source.basis ? by_code : by_source;
}

BranchCounts Branches::Of(const Condition& condition, const Measured* counterpart) const {
  const Keys keys = KeysOf(counterpart, InlineStack(change_.new_build(), condition.location));
  for (const Hash& key : keys) {
    const auto found = conditions_.find(HashOf(key, condition.test));
    if (found == conditions_.end()) continue;
    auto [held, failed, first] = found->second;
    if (condition.negated) std::swap(held, failed);
    const bool is_same = &key == keys.begin() && change::SameQuestion(change_, first, condition);
    return {is_same ? Basis::kMeasured : Basis::kLikely, {held, failed}};
  }
  return {};
}

BranchCounts Branches::OfSwitch(const Function& function, const Block& block,
                                const Measured* counterpart) const {
  const auto count_of = [&](auto... parts) -> std::optional<double> {
    const auto found = cases_.find(HashOf(parts...));
    return found != cases_.end() ? std::optional(found->second) : std::nullopt;
  };
  const Keys keys = KeysOf(counterpart, InlineStack(change_.new_build(), block.condition.location));
  const Hash* key = llvm::find_if(keys, [&](Hash each) { return count_of(each, kTotal) > 0; });
  if (key == keys.end()) return {};

  std::vector<Hash> destinations;
  absl::flat_hash_map<Hash, int> edges_to;
  bool renumbered = false;
  for (const outline::Edge& edge : block.edges) {
    const Hash destination =
        destinations.emplace_back(DestinationOf(change_.new_build(), function, edge));
    ++edges_to[destination];
    renumbered |= count_of(*key, kByDestination, destination) &&
                  count_of(*key, kByValue, edge.case_value) &&
                  !count_of(*key, kByBoth, edge.case_value, destination);
  }
  const auto old_one = conditions_.find(HashOf(*key));
  const bool is_same = old_one != conditions_.end() &&
                       change::SameQuestion(change_, old_one->second.first, block.condition);
  BranchCounts result = {is_same ? Basis::kMeasured : Basis::kLikely, {}};
  for (const auto [edge, destination] : llvm::zip(block.edges, destinations)) {
    std::optional<double> count =
        renumbered ? std::nullopt : count_of(*key, kByValue, edge.case_value);
    if (!count && (count = count_of(*key, kByDestination, destination))) {
      // Its enumerator may have been renumbered, or its label may be another now.
      *count /= edges_to[destination];
      result.basis = Basis::kLikely;
    }
    result.counts.push_back(count);
  }
  return result;
}

BranchCounts Branches::OfAligned(const Block& block, const Measured& counterpart,
                                 uint32_t aligned) const {
  const Block& old_block = counterpart.function->blocks[aligned];
  if (!counterpart.ran || counterpart.flow.blocks[aligned] == 0 ||
      !change::SameCases(old_block, block))
    return {};
  const double* const counts = &counterpart.flow.edges[first_edges_.at(&counterpart)[aligned]];
  const bool is_same = change::SameQuestion(change_, old_block.condition, block.condition);
  return {is_same ? Basis::kMeasured : Basis::kLikely, {counts, counts + block.edges.size()}};
}

}  // namespace cxxremap::estimate
