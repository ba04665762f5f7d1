#ifndef REMAP_API_MODULE_REPAIR_H_
#define REMAP_API_MODULE_REPAIR_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/api/lazy_profile.h"
#include "remap/job/estimation.h"
#include "remap/outline/excerpt.h"
#include "remap/support/status.h"

namespace cxxremap {

// The steps of `convert` with both outlines, for one module of the new build. It reads only the
// parts of the profile and of the old outline that concern that module.
class ModuleRepair {
 public:
  // `name` is what messages call the profile.
  explicit ModuleRepair(std::string name) : estimation_(std::move(name)) {}

  // Returns false if the old build has nothing of the module's source. The profile, the names and
  // `new_outline` must outlive this.
  absl::StatusOr<bool> Run(const LazyProfile& profile, outline::OutlineFile& old_build,
                           const LazyProfile::Module& names, const outline::Outline& new_outline,
                           const estimate::OneModule& module) {
    ASSIGN_OR_RETURN(LazyProfile::Selection selection, profile.Select(names));
    // A function that the link left out has no record, but the outline may still have its name.
    std::vector<std::string_view> old_names = names.defined;
    llvm::append_range(old_names, selection.records);
    ASSIGN_OR_RETURN(old_outline_, outline::ReadExcerpt(old_build, new_outline, old_names));
    if (old_outline_.units.empty()) return false;
    for (const outline::Function& function : llvm::drop_begin(old_outline_.functions))
      selection.AddRecord(old_outline_.NameOf(function));

    const auto compare = [&](const Profile& excerpt,
                             const Resolution& by_rules) -> absl::StatusOr<const OutlineVerdicts*> {
      RETURN_IF_ERROR(estimation_.Add(excerpt, by_rules));
      RETURN_IF_ERROR(estimation_.Estimate(profile.rules(), old_outline_, new_outline, &module));
      return &estimates().verdicts;
    };
    ASSIGN_OR_RETURN(resolved_, profile.Read(selection, compare));
    estimation_.AddRecordsTo(resolved_->profile());
    return true;
  }

  // Call these after Run() has returned true.
  Profile& profile() { return resolved_->profile(); }
  const estimate::Estimates& estimates() const { return estimation_.estimates(); }

 private:
  outline::Outline old_outline_;
  Estimation estimation_;
  std::unique_ptr<ResolvedProfile> resolved_;
};

}  // namespace cxxremap

#endif  // REMAP_API_MODULE_REPAIR_H_
