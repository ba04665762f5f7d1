// The part of Resolution that takes in what estimating has found.

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "remap/names/index/table.h"
#include "remap/resolve/collisions.h"
#include "remap/resolve/resolution.h"

namespace cxxremap {

std::string_view Resolution::MatchOf(std::string_view old_name) const {
  const std::optional<uint32_t> position = old_.ordinary().PositionOf(old_name);
  return position && IsMatched(ordinary_[*position].outcome) ? ordinary_[*position].new_name : "";
}

void Resolution::Adopt(const estimate::Estimates& estimates, bool adds_records) {
  estimates_ = &estimates;
  adds_records_ = adds_records;
  const Index::Table& new_names = Index::Table::Of(new_build_->index());
  for (const auto& [old_name, new_name] : estimates.new_names) {
    const std::optional<uint32_t> position = old_.ordinary().PositionOf(old_name);
    if (!position) continue;
    Decision& decision = ordinary_[*position];
    if (new_name.empty()) {
      const std::string aside = std::string(old_name).append(kUnmatchedSuffix);
      decision = {decision.old_name, llvm::StringRef(aside).copy(arena_)};
      decision.set_aside = true;
    } else {
      decision = {decision.old_name, new_name, RecordOutcome::kEstimated,
                  new_names.PositionOf(new_name).value_or(Decision::kNone)};
    }
  }
  hashes_.clear();
  new_hashes_.clear();
  DecideHashes();
}

std::optional<estimate::Superseded> Resolution::WhySuperseded(std::string_view old_name,
                                                              uint64_t body_hash) const {
  if (estimates_ == nullptr) return std::nullopt;
  const auto found = estimates_->superseded.find(std::pair(old_name, body_hash));
  return found != estimates_->superseded.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<InstrRecord> Resolution::AddedRecords() const {
  std::vector<InstrRecord> records;
  if (!adds_records_) return records;
  records.reserve(estimates_->added.size());
  for (const estimate::Estimate& each : estimates_->added) records.push_back(each.record);
  return records;
}

}  // namespace cxxremap
