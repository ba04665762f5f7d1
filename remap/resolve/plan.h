#ifndef REMAP_RESOLVE_PLAN_H_
#define REMAP_RESOLVE_PLAN_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "cxxremap/rules.h"
#include "remap/formats/profile.h"
#include "remap/resolve/collisions.h"
#include "remap/resolve/finding.h"
#include "remap/resolve/name_store.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/old_names.h"

namespace cxxremap {

// The new name and the fate of every name in one profile.
class Plan final : public Renaming {
 public:
  // Matches the profile's names in `new_build` or, if that is null, only rewrites them.
  // `old_build` has names for the hashes that the profile holds without one.
  //
  // The plan points into the profile and the new build's files. It takes linear time.
  Plan(OldNames old_names, const Rules& rules, const NewBuild* new_build,
       const std::vector<std::string_view>& old_build);

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  std::string_view NewName(std::string_view old_name) const override;
  uint64_t NewHash(uint64_t old_hash) const override;

  // One for each distinct name.
  const std::vector<Decision>& decisions() const { return decisions_; }

  // One for each function record, call target and vtable, and for each name that is only mentioned.
  void ForEachFinding(absl::FunctionRef<void(const Finding&)> visit) const;
  size_t MostFindings() const { return old_.uses().size(); }

  // What the user should know, each without the file's name.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void MatchNames(const Rewriter& rewriter);
  void RewriteNames(const Rewriter& rewriter);
  void DecideHashes();
  Decision DecideBareHash(const OldNames::Hash& hash);

  const NewBuild* new_build_;
  OldNames old_;
  NameStore store_;
  std::vector<Decision> decisions_;       // By position in old_.names().
  std::vector<Decision> hash_decisions_;  // By position in old_.hashes().
  absl::flat_hash_map<uint64_t, uint64_t> new_hashes_;
  std::vector<std::string> warnings_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_PLAN_H_
