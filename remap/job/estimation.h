// The step of a job that needs an outline of both builds.

#ifndef REMAP_JOB_ESTIMATION_H_
#define REMAP_JOB_ESTIMATION_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "cxxremap/convert.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"
#include "remap/estimate/estimate.h"
#include "remap/resolve/resolution.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

bool HasOutline(const std::vector<Symbols>& files);

// All the outlines of each build as one, the old build's first.
using Outlines =
    std::pair<std::shared_ptr<const outline::Outline>, std::shared_ptr<const outline::Outline>>;
absl::StatusOr<Outlines> JoinOutlines(const std::vector<Symbols>& old_files,
                                      const std::vector<Symbols>& new_files);

// An outline shows the counters of -fprofile-generate, and of no other way to profile.
bool HasBlockCounts(const instr::Data& profile);
bool CanBeEstimated(const Profile& profile);

// Adds up a job's profiles, and estimates from their sum. That is better, and quicker, than the sum
// of an estimate from each.
class Estimation {
 public:
  // `name` is what messages call the sum.
  explicit Estimation(std::string name) { sum_.file = std::move(name); }

  // Takes a profile and what the rules alone make of it. Neither needs to outlive the call. If
  // two profiles match one old name differently, the first match is kept.
  absl::Status Add(const Profile& profile, const Resolution& resolution);

  // Estimates. The files are those of the options' `from` and `to`.
  absl::Status Finish(const JobOptions& options, const std::vector<Symbols>& old_files,
                      const std::vector<Symbols>& new_files);

  // Estimates, with outlines that must outlive this. `module` is null for a whole build.
  absl::Status Estimate(const Rules& rules, const outline::Outline& old_outline,
                        const outline::Outline& new_outline, const estimate::OneModule* module);

  // Call these after Finish() or Estimate().
  const estimate::Estimates& estimates() const { return estimates_; }
  std::vector<std::string> Warnings() const;
  std::vector<std::string> Notes() const;

  // Adds the estimated records to `profile`, which is the sum of the renamed profiles.
  void AddRecordsTo(Profile& profile) const;

 private:
  std::string_view Keep(llvm::StringRef text) { return saver_.save(text); }

  llvm::BumpPtrAllocator arena_;
  llvm::UniqueStringSaver saver_{arena_};
  instr::Data sum_;
  instr::RunningSum running_sum_{sum_};
  estimate::Matches matches_;
  std::shared_ptr<const outline::Outline> old_outline_;
  std::shared_ptr<const outline::Outline> new_outline_;
  estimate::Estimates estimates_;
};

}  // namespace cxxremap

#endif  // REMAP_JOB_ESTIMATION_H_
