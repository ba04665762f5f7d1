#include "remap/estimate/solve/record.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

uint64_t AsCount(double count) {
  return count >= 0.5 ? static_cast<uint64_t>(std::min(std::round(count), 0x1p62)) : 0;
}

InstrRecord Named(const Outline& outline, const Function& function, InstrRecord record) {
  record.name = outline.NameOf(function);
  record.name_hash = NameHash(record.name);
  record.body_hash = function.hash;
  return record;
}

// clang promotes no call after the first target that it cannot find, so lost ones must go.
void RenameTargets(size_t kind, const TargetOptions& targets, ValueSite& site) {
  if (kind == InstrRecord::kMemOpSizes) return;
  for (const ValueCount& target : std::exchange(site, {})) {
    if (const std::optional<uint64_t> hash = targets.rename(target.value))
      site.push_back({*hash, target.count});
  }
}

// Rounds down: clang takes the values' sum out of the block's count.
void Scale(ValueSite& site, uint64_t block_count) {
  double total = 0;
  for (const ValueCount& each : site) total += static_cast<double>(each.count);
  for (ValueCount& each : site) {
    const double share = static_cast<double>(each.count) / std::max(total, 1.0);
    each.count = static_cast<uint64_t>(share * static_cast<double>(block_count));
  }
  llvm::erase_if(site, [](const ValueCount& each) { return each.count == 0; });
}

// A tree of shortest ways, over the edges that may run, from the entry to each block or from each
// block to a way out.
class Ways {
 public:
  Ways(const Graph& graph, const std::vector<bool>& may_run, bool from_entry)
      : next_(graph.size(), kNone) {
    for (const uint32_t block : graph.order) {
      if (from_entry ? block == 0 : graph.EdgesOut(block).empty()) Reach(block, block);
    }
    // `order_` is the queue of the search, and grows as it is read.
    size_t visited = 0;
    while (visited < order_.size()) {
      const uint32_t block = order_[visited++];
      const auto follow = [&](const auto& edges, const std::vector<uint32_t>& far_ends) {
        for (const uint32_t edge : edges) {
          if (may_run[edge]) Reach(far_ends[edge], block);
        }
      };
      from_entry ? follow(graph.EdgesOut(block), graph.target)
                 : follow(graph.edges_in[block], graph.source);
    }
  }

  // Adds runs to `counts`. `runs` has how many go between each block and the root of the tree.
  void AddRuns(std::vector<double> runs, std::vector<double>& counts) const {
    for (const uint32_t block : llvm::reverse(order_)) {
      if (next_[block] != block) runs[next_[block]] += runs[block];
    }
    for (size_t block = 0; block < counts.size(); ++block) counts[block] += runs[block];
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  void Reach(uint32_t block, uint32_t from) {
    if (next_[block] != kNone) return;
    next_[block] = from;
    order_.push_back(block);
  }

  std::vector<uint32_t> next_;  // Towards the root.
  std::vector<uint32_t> order_;
};

std::vector<uint64_t> CountersOf(const Function& function, const std::vector<double>& counts) {
  std::vector<uint64_t> counters(function.counters);
  for (const auto [block, count] : llvm::zip(function.blocks, counts)) {
    if (block.counter != outline::kNoCounter) counters[block.counter] = AsCount(count);
  }
  return counters;
}

// Counters are whole numbers, so an edge with less than one count may round to zero, and all that
// lies behind it would be cold. Such an edge gets one more call of the function, which takes it.
std::vector<uint64_t> WholeCounters(const Outline& outline, const Function& function,
                                    const Graph& graph, const BodyEstimate& estimate) {
  constexpr int kMostRounds = 3;
  std::vector<double> counts = estimate.flow.blocks;
  const Ways in(graph, estimate.may_run, /*from_entry=*/true);
  const Ways out(graph, estimate.may_run, /*from_entry=*/false);
  for (int round = 0; round < kMostRounds; ++round) {
    const Flow read = FlowFromCounters(outline, function, graph, CountersOf(function, counts));
    std::vector<double> to(graph.size());
    std::vector<double> from(graph.size());
    bool is_whole = true;
    for (uint32_t edge = 0; edge < read.edges.size(); ++edge) {
      const uint32_t source = graph.source[edge];
      // The edges behind one that is mended may need nothing more, so they wait for the next round.
      const bool waits = read.blocks[source] == 0 && source != 0 && round + 1 < kMostRounds;
      if (!estimate.may_run[edge] || read.edges[edge] > 0 || waits) continue;
      if (graph.EdgesOut(source).size() < 2 && source != 0) continue;
      ++to[source];
      ++from[graph.target[edge]];
      is_whole = false;
    }
    if (is_whole) break;
    in.AddRuns(std::move(to), counts);
    out.AddRuns(std::move(from), counts);
  }
  return CountersOf(function, counts);
}

}  // namespace

InstrRecord MakeRecord(const Evidence& evidence, const Function& function, const Graph& graph,
                       const BodyEstimate& estimate, const Measured* counterpart,
                       const TargetOptions& targets) {
  const Outline& outline = evidence.change.new_build().outline;
  const Flow& flow = estimate.flow;
  InstrRecord record;
  record.counters = WholeCounters(outline, function, graph, estimate);
  for (const outline::Select& select : function.selects) {
    const auto outcomes = evidence.branches.Of(select.condition, counterpart).counts;
    const double share = outcomes.empty() ? 0.5 : *outcomes[0] / (*outcomes[0] + *outcomes[1]);
    record.counters[select.counter] = AsCount(std::floor(flow.blocks[select.block] * share));
  }
  for (const auto [kind, sites] : llvm::enumerate(function.sites)) {
    if (kind == InstrRecord::kVTables && !targets.with_vtables) continue;
    for (const auto [index, site] : llvm::enumerate(sites)) {
      ValueSite& values = record.value_sites[kind].emplace_back(
          evidence.values.At(function, counterpart, kind, index));
      Scale(values, AsCount(flow.blocks[site.block]));
      RenameTargets(kind, targets, values);
    }
  }
  return Named(outline, function, std::move(record));
}

InstrRecord CopyRecord(const Outline& new_outline, const Function& function,
                       const InstrRecord& old_record, const TargetOptions& targets) {
  InstrRecord record = Named(new_outline, function, old_record);
  for (auto [kind, sites] : llvm::enumerate(record.value_sites)) {
    for (ValueSite& site : sites) RenameTargets(kind, targets, site);
  }
  return record;
}

}  // namespace cxxremap::estimate
