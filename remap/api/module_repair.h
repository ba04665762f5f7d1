#ifndef REMAP_API_MODULE_REPAIR_H_
#define REMAP_API_MODULE_REPAIR_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/api/lazy_profile.h"
#include "remap/job/estimation.h"
#include "remap/job/sample_estimation.h"
#include "remap/outline/builder.h"
#include "remap/outline/excerpt.h"
#include "remap/support/status.h"

namespace cxxremap {

// The steps of `convert` with both outlines, for one module of the new build. It reads only the
// parts of the profile and of the old outline that concern that module.
class ModuleRepair {
 public:
  // `name` is what messages call the profile.
  explicit ModuleRepair(std::string name) : estimation_(std::move(name)) {}

  // Returns false if the old build has nothing of the module's source. The profile and the names
  // must outlive this.
  absl::StatusOr<bool> Run(const LazyProfile& profile, outline::OutlineFile& old_build,
                           const LazyProfile::Module& names,
                           std::shared_ptr<const outline::Outline> new_outline,
                           const estimate::OneModule& module) {
    new_outline_ = std::move(new_outline);
    ASSIGN_OR_RETURN(LazyProfile::Selection selection, profile.Select(names));
    // A function that the link left out has no record, but the outline may still have its name.
    std::vector<std::string_view> old_names = names.defined;
    llvm::append_range(old_names, selection.records);
    ASSIGN_OR_RETURN(outline::Outline excerpt,
                     outline::ReadExcerpt(old_build, *new_outline_, old_names));
    if (excerpt.units.empty()) return false;
    old_outline_ = std::make_shared<const outline::Outline>(std::move(excerpt));
    ASSIGN_OR_RETURN(resolved_, profile.kind() == ProfileKind::kSample
                                    ? MoveSamples(profile, selection)
                                    : EstimateCounters(profile, selection, module));
    return true;
  }

  // Call these after Run() has returned true.
  Profile& profile() { return resolved_->profile(); }
  const estimate::Estimates& estimates() const {
    return samples_ ? samples_->estimates() : estimation_.estimates();
  }

 private:
  using Repaired = absl::StatusOr<std::unique_ptr<ResolvedProfile>>;
  using Verdicts = absl::StatusOr<const OutlineVerdicts*>;

  Repaired EstimateCounters(const LazyProfile& profile, LazyProfile::Selection& selection,
                            const estimate::OneModule& module) {
    old_outline_ = outline::ForCounters(old_outline_);
    for (const outline::Function& function : llvm::drop_begin(old_outline_->functions))
      selection.AddRecord(old_outline_->NameOf(function));
    const auto compare = [&](const Profile& excerpt, const Resolution& by_rules) -> Verdicts {
      RETURN_IF_ERROR(estimation_.Add(excerpt, by_rules));
      RETURN_IF_ERROR(estimation_.Estimate(profile.rules(), *old_outline_, *new_outline_, &module));
      return &estimates().verdicts;
    };
    Repaired repaired = profile.Read(selection, {compare, nullptr});
    if (repaired.ok()) estimation_.AddRecordsTo((*repaired)->profile());
    return repaired;
  }

  Repaired MoveSamples(const LazyProfile& profile, LazyProfile::Selection& selection) {
    for (const outline::Subprogram& each : llvm::drop_begin(old_outline_->subprograms)) {
      selection.records.emplace_back(
          estimate::Spelled(old_outline_->strings[each.symbol], profile.convention()));
    }
    samples_.emplace(old_outline_, new_outline_, SampleEstimation::Scope::kModule);
    const auto compare = [&](const Profile& excerpt, const Resolution& by_rules) -> Verdicts {
      samples_->Add(static_cast<const SampleProfile&>(excerpt));
      samples_->Add(by_rules);
      samples_->Compare(profile.rules(), excerpt.convention());
      return &estimates().verdicts;
    };
    const auto move = [&](Profile& excerpt, Resolution& resolution) {
      const auto& samples = static_cast<const SampleProfile&>(excerpt);
      estimate::MovedSamples moved = samples_->Move(samples, resolution);
      samples_->Count(samples, &moved);
      return ApplyMove(std::move(moved), resolution, excerpt);
    };
    return profile.Read(selection, {compare, move});
  }

  std::shared_ptr<const outline::Outline> old_outline_;
  std::shared_ptr<const outline::Outline> new_outline_;
  Estimation estimation_;
  std::optional<SampleEstimation> samples_;  // In its place, for a sample profile.
  std::unique_ptr<ResolvedProfile> resolved_;
};

}  // namespace cxxremap

#endif  // REMAP_API_MODULE_REPAIR_H_
