#include "remap/estimate/record.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

uint64_t AsCount(double count) {
  return count >= 0.5 ? static_cast<uint64_t>(std::min(std::round(count), 0x1p62)) : 0;
}

InstrRecord Named(const Change& change, const Function& function, InstrRecord record) {
  record.name = change.new_build.NameOf(function);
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

}  // namespace

InstrRecord MakeRecord(const Change& change, const Function& function, const Flow& flow,
                       const Measured* counterpart, const TargetOptions& targets) {
  InstrRecord record;
  record.counters.resize(function.counters);
  for (const auto [block, count] : llvm::zip(function.blocks, flow.blocks)) {
    if (block.counter != outline::kNoCounter) record.counters[block.counter] = AsCount(count);
  }
  for (const outline::Select& select : function.selects) {
    const double share = change.evidence.ShareTrue(counterpart, select.condition).value_or(0.5);
    record.counters[select.counter] = AsCount(std::floor(flow.blocks[select.block] * share));
  }
  for (const auto [kind, sites] : llvm::enumerate(function.sites)) {
    if (kind == InstrRecord::kVTables && !targets.with_vtables) continue;
    for (const auto [index, site] : llvm::enumerate(sites)) {
      ValueSite& values = record.value_sites[kind].emplace_back(
          change.values.At(function, counterpart, kind, index));
      Scale(values, AsCount(flow.blocks[site.block]));
      RenameTargets(kind, targets, values);
    }
  }
  return Named(change, function, std::move(record));
}

InstrRecord CopyRecord(const Change& change, const Function& function,
                       const InstrRecord& old_record, const TargetOptions& targets) {
  InstrRecord record = Named(change, function, old_record);
  for (auto [kind, sites] : llvm::enumerate(record.value_sites)) {
    for (ValueSite& site : sites) RenameTargets(kind, targets, site);
  }
  return record;
}

}  // namespace cxxremap::estimate
