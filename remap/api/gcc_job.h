#ifndef REMAP_API_GCC_JOB_H_
#define REMAP_API_GCC_JOB_H_

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "cxxremap/rules.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/profile.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// GCC's hashes say nothing of clang's.
void DropForeignHashes(ProfileKind kind, std::vector<Symbols>& files);

// A .gcda file has no names, and what is written has none either. This gives such profiles theirs,
// from the files of both builds, and hands them the new build's notes. Safe to share between
// threads.
class GccNamer {
 public:
  // The files must outlive this.
  GccNamer(Rules rules, absl::Span<const Symbols> old_files, absl::Span<const Symbols> new_files);

  absl::Status Name(Profile& profile) const;

  // A record that was named by a guess can be compared only by its graph.
  void AddGraphHashesIfGuessed(std::vector<Symbols>& new_files) const;

 private:
  void NameRecords(std::vector<gcov::Counts>& profile) const;

  Rules rules_;
  absl::Span<const Symbols> old_files_;
  absl::Span<const Symbols> new_files_;
  std::vector<const gcov::Notes*> new_objects_;
  std::shared_ptr<const gcov::NewObjects> build_;  // Null without any.
  mutable std::atomic<bool> guessed_ = false;
};

}  // namespace cxxremap

#endif  // REMAP_API_GCC_JOB_H_
