#include "remap/estimate/evidence.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

using outline::Condition;
using outline::Terminator;

// A case is known by where it leads, since a new enumerator renumbers the rest.
Key DestinationOf(const Build& build, const Function& function, const outline::Edge& edge) {
  const Block& block = Destination(function, edge);
  for (const outline::Instruction& instruction : block.instructions) {
    const Stack stack(build, instruction.location);
    const Id inlined_at = build.outline.locations[instruction.location].inlined_at;
    if (!stack.frames.empty() && (stack.complete || inlined_at != 0)) {
      return KeyOf(build.lines[build.outline.locations[instruction.location].line],
                   instruction.opcode);
    }
  }
  return 0;
}

enum CaseKey : uint8_t { kTotal, kByBoth, kByValue, kByDestination };

}  // namespace

Evidence::Evidence(const Build& old_build, const std::vector<Measured>& measured,
                   const Build& new_build)
    : old_(old_build), new_(new_build) {
  for (const Measured& old_one : measured) {
    if (!old_one.ran) continue;
    const Graph graph(*old_one.function);
    for (const Landmark& landmark : FindLandmarks(old_, *old_one.function, graph)) {
      if (landmark.travels())
        landmarks_[landmark.key].old_count += old_one.flow.blocks[landmark.block];
    }
    AddBranches(old_one, graph);
  }
  for (const Function* function : new_.functions) NoteCopies(*function, Graph(*function));
}

void Evidence::AddBranches(const Measured& old_one, const Graph& graph) {
  const Function& function = *old_one.function;
  for (const uint32_t number : graph.order) {
    const Block& block = function.blocks[number];
    const double* const counts = old_one.flow.edges.data() + graph.first_edge[number];
    if (old_one.flow.blocks[number] == 0) continue;
    if (block.terminator == Terminator::kBranch) {
      AddCondition(old_one, block.condition, counts[0], counts[1]);
    }
    if (block.terminator != Terminator::kSwitch) continue;
    const Keys keys = KeysOf(&old_one, Stack(old_, block.condition.location));
    for (const auto [i, edge] : llvm::enumerate(block.edges)) {
      const Key destination = DestinationOf(old_, function, edge);
      for (const Key key : keys) {
        for (const Key each :
             {KeyOf(key, kTotal), KeyOf(key, kByBoth, edge.case_value, destination),
              KeyOf(key, kByValue, edge.case_value), KeyOf(key, kByDestination, destination)}) {
          cases_[each] += counts[i];
        }
      }
    }
  }
  for (const outline::Select& select : function.selects) {
    const auto held = static_cast<double>(old_one.record->counters[select.counter]);
    AddCondition(old_one, select.condition, held,
                 std::max(0.0, old_one.flow.blocks[select.block] - held));
  }
}

void Evidence::AddCondition(const Measured& old_one, const Condition& condition, double held,
                            double failed) {
  if (held + failed == 0) return;
  if (condition.negated) std::swap(held, failed);
  for (const Key key : KeysOf(&old_one, Stack(old_, condition.location))) {
    auto& counts = conditions_[KeyOf(key, condition.test)];
    counts.first += held;
    counts.second += failed;
  }
}

void Evidence::NoteCopies(const Function& function, const Graph& graph) {
  for (const Landmark& landmark : FindLandmarks(new_, function, graph)) {
    if (!landmark.travels()) continue;
    const auto found = landmarks_.find(landmark.key);
    if (found != landmarks_.end()) ++found->second.in_new_build;
  }
}

std::optional<double> Evidence::CountOf(Key landmark) const {
  const auto found = landmarks_.find(landmark);
  if (found == landmarks_.end() || found->second.in_new_build != 1) return std::nullopt;
  return found->second.old_count;
}

std::optional<double> Evidence::ShareTrue(const Measured* counterpart,
                                          const Condition& condition) const {
  for (const Key key : KeysOf(counterpart, Stack(new_, condition.location))) {
    const auto found = conditions_.find(KeyOf(key, condition.test));
    if (found == conditions_.end()) continue;
    const auto [held, failed] = found->second;
    return (condition.negated ? failed : held) / (held + failed);
  }
  return std::nullopt;
}

std::vector<std::optional<double>> Evidence::CaseCounts(const Measured* counterpart,
                                                        const Function& function,
                                                        const Block& block) const {
  const auto count_of = [&](auto... parts) -> std::optional<double> {
    const auto found = cases_.find(KeyOf(parts...));
    return found != cases_.end() ? std::optional(found->second) : std::nullopt;
  };
  const Keys keys = KeysOf(counterpart, Stack(new_, block.condition.location));
  const auto* key = llvm::find_if(keys, [&](Key each) { return count_of(each, kTotal) > 0; });
  if (key == keys.end()) return {};

  std::vector<Key> destinations;
  absl::flat_hash_map<Key, int> edges_to;
  bool renumbered = false;
  for (const outline::Edge& edge : block.edges) {
    const Key destination = destinations.emplace_back(DestinationOf(new_, function, edge));
    ++edges_to[destination];
    renumbered |= count_of(*key, kByDestination, destination) &&
                  count_of(*key, kByValue, edge.case_value) &&
                  !count_of(*key, kByBoth, edge.case_value, destination);
  }
  std::vector<std::optional<double>> counts;
  for (const auto [edge, destination] : llvm::zip(block.edges, destinations)) {
    std::optional<double> count =
        renumbered ? std::nullopt : count_of(*key, kByValue, edge.case_value);
    if (!count && (count = count_of(*key, kByDestination, destination)))
      *count /= edges_to[destination];
    counts.push_back(count);
  }
  return counts;
}

}  // namespace cxxremap::estimate
