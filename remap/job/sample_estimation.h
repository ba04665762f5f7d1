// What estimation.h does for counters, for a sample profile.

#ifndef REMAP_JOB_SAMPLE_ESTIMATION_H_
#define REMAP_JOB_SAMPLE_ESTIMATION_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/rules.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"
#include "remap/estimate/estimate.h"
#include "remap/estimate/samples/mover.h"
#include "remap/formats/sample/sample_profile.h"
#include "remap/outline/builder.h"
#include "remap/resolve/resolution.h"

namespace cxxremap {

// Compares the outlines once, and then moves each profile by itself, since some may be of the new
// build already. Call the methods in the order in which they are declared.
class SampleEstimation {
 public:
  using Scope = estimate::SampleMover::Scope;

  SampleEstimation(std::shared_ptr<const outline::Outline> old_outline,
                   std::shared_ptr<const outline::Outline> new_outline,
                   Scope scope = Scope::kBuild);

  // Take each profile, and what the rules alone make of it. Neither needs to outlive the call.
  void Add(const SampleProfile& profile);
  void Add(const Resolution& resolution);

  // `convention` is that of the new names.
  void Compare(const Rules& rules, Convention convention);

  // Whether a profile is to be moved, and so resolved with the verdicts of estimates(). One of the
  // new build is not. Fails for one of neither build. Several threads may call this and Move().
  absl::StatusOr<bool> IsOfOldBuild(const SampleProfile& profile) const;

  // Also tells the resolution what became of each use.
  estimate::MovedSamples Move(const SampleProfile& profile, Resolution& resolution) const;

  // Adds a profile's work to the trust of estimates(). `moved` is null if it is of the new build.
  void Count(const SampleProfile& profile, const estimate::MovedSamples* moved);

  // It has no records.
  const estimate::Estimates& estimates() const { return estimates_; }
  std::vector<std::string> Notes() const;
  const estimate::WorkByFunction& work() const { return work_; }

 private:
  std::shared_ptr<const outline::Outline> old_outline_;
  std::shared_ptr<const outline::Outline> new_outline_;
  Scope scope_;
  llvm::BumpPtrAllocator arena_;
  llvm::UniqueStringSaver saver_{arena_};
  NameMap<std::string_view> matches_;
  std::optional<estimate::Discriminators> discriminators_;
  bool has_probes_ = false;
  std::optional<estimate::SampleMover> mover_;
  estimate::WorkByFunction work_;
  std::vector<std::string> of_new_build_;  // The names of those profiles.
  estimate::Estimates estimates_;
};

// Renames a profile, and gives it the records that were moved, if any were.
absl::Status ApplyMove(std::optional<estimate::MovedSamples> moved, const Resolution& resolution,
                       Profile& profile);

}  // namespace cxxremap

#endif  // REMAP_JOB_SAMPLE_ESTIMATION_H_
