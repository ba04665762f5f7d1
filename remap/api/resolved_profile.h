#ifndef REMAP_API_RESOLVED_PROFILE_H_
#define REMAP_API_RESOLVED_PROFILE_H_

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/resolve/resolver.h"

namespace cxxremap {

// A profile under the names of a new build, or of one of its modules. The readers and the plugin
// hand out what it holds.
class ResolvedProfile {
 public:
  // What the profile has for one of the new names.
  struct Function {
    bool ambiguous = false;
    std::string_view old_name;  // Empty if it has nothing.
    std::string_view new_name;  // Of its records in profile().
  };

  // The steps that the outlines of both builds add. Either may be null.
  struct OutlineSteps {
    // Is shown the profile and what the rules alone make of it, and returns what the outlines add
    // to that. The verdicts must outlive the ResolvedProfile.
    std::function<absl::StatusOr<const OutlineVerdicts*>(const Profile&, const Resolution&)>
        compare;

    // Takes the place of Profile::Rename().
    std::function<absl::Status(Profile&, Resolution&)> rename;
  };

  // Copies the new names. `also_in_profile` are from a part of the profile that was not read.
  static absl::StatusOr<std::unique_ptr<ResolvedProfile>> Of(
      std::unique_ptr<Profile> profile, const Resolver& resolver, Symbols new_names,
      const std::optional<NewBuild::OneModule>& module,
      const std::vector<std::string_view>& also_in_profile = {}, const OutlineSteps& steps = {});

  // For the names of a whole build, as `cxxremap symbols` prints them.
  static absl::StatusOr<std::unique_ptr<ResolvedProfile>> Of(
      std::unique_ptr<Profile> profile, const Rules& rules,
      const std::vector<std::string_view>& new_names);

  Profile& profile() { return *profile_; }
  Function Find(std::string_view new_name) const;

 private:
  ResolvedProfile() = default;

  void ListFunctions();

  llvm::BumpPtrAllocator arena_;
  Symbols names_;
  std::optional<NewBuild> new_build_;
  std::optional<Resolution> resolution_;
  std::unique_ptr<Profile> profile_;
  NameMap<Function> functions_;  // By new name, both as it was given and as the profile has it.
};

}  // namespace cxxremap

#endif  // REMAP_API_RESOLVED_PROFILE_H_
