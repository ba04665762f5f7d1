#ifndef REMAP_API_LAZY_PROFILE_H_
#define REMAP_API_LAZY_PROFILE_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/api/resolved_profile.h"
#include "remap/formats/profile_index.h"
#include "remap/names/rules/rename_operands.h"
#include "remap/support/input.h"

namespace cxxremap {

// A profile from which each module reads only what may concern it. docs/plugin.md says what one
// module cannot know. Safe to share between threads.
class LazyProfile {
 public:
  // Spelled as an IR profile would: "file;symbol" if local to the module.
  struct Module {
    std::vector<std::string_view> defined;  // Functions with a body here.
    std::vector<std::string_view> others;   // Declared functions, and vtables.
    bool renames_comdats = false;           // Its records have suffixes that only clang knows.
    std::optional<unsigned> clang_version = std::nullopt;
  };

  LazyProfile(std::unique_ptr<const ProfileIndex> index, const Rules& rules);

  // What is to be read for a module. It points into the module's names.
  struct Selection {
    // Reads the records of this old name too, whichever separator the profile has after its file.
    void AddRecord(std::string_view name);

    Symbols module;
    NewBuild::OneModule seen;
    std::vector<std::string> records;  // The old names whose records are read.
    std::vector<std::string> others;   // The profile's other names that the resolver must know of.
  };

  absl::StatusOr<Selection> Select(const Module& module) const;

  absl::StatusOr<std::unique_ptr<ResolvedProfile>> Read(
      const Selection& selection, const ResolvedProfile::OutlineSteps& steps = {}) const;

  absl::StatusOr<std::unique_ptr<ResolvedProfile>> Read(const Module& module) const;

  ProfileKind kind() const { return index_->kind(); }
  Convention convention() const { return index_->convention(); }
  const Rules& rules() const { return resolver_.rules(); }

 private:
  // The result of a pass over all the profile's names. That is slow, so it is made on first use.
  struct Scan {
    std::once_flag done;
    absl::Status status;
    std::vector<std::string_view> names;
  };

  void FindReused(std::string_view name, const std::vector<std::string>& found,
                  ReusedNames::RuleGroup& reused) const;
  bool Probe(std::string_view name, std::vector<std::string>& found) const;
  absl::StatusOr<Index> Search(const std::vector<std::string_view>& names) const;
  absl::StatusOr<Index> IndexOf(absl::FunctionRef<bool(std::string_view)> is_wanted) const;
  absl::StatusOr<const std::vector<std::string_view>*> NamesFromAfter() const;

  std::unique_ptr<const ProfileIndex> index_;
  Resolver resolver_;
  mutable std::atomic<bool> searched_ = false;
  mutable std::once_flag all_indexed_;
  mutable absl::StatusOr<Index> all_;
  mutable Scan from_after_;
};

}  // namespace cxxremap

#endif  // REMAP_API_LAZY_PROFILE_H_
