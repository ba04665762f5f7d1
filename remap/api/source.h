#ifndef REMAP_API_SOURCE_H_
#define REMAP_API_SOURCE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "llvm/ADT/SmallBitVector.h"
#include "remap/api/census.h"
#include "remap/formats/profile.h"
#include "remap/resolve/resolution.h"
#include "remap/support/input.h"

namespace cxxremap {

// One input of a job, which can be opened more than once.
class ProfileFile {
 public:
  ProfileFile(std::string path, uint64_t weight) : path_(std::move(path)), weight_(weight) {}

  // As OpenAddend() does.
  absl::StatusOr<std::unique_ptr<Profile>> Open();

  const std::string& path() const { return path_; }
  const std::string& name() const { return name_; }  // For messages, once it has been opened.

 private:
  std::string path_;
  uint64_t weight_;
  std::string name_;
  std::optional<Input> piped_;  // What cannot be read again.
};

// Puts the profiles in each folder in its place, in the order of their paths. A folder of GCC's
// counts stays, since it is one profile. None of those found may be `output`.
absl::StatusOr<std::vector<ProfileFile>> ListProfiles(const std::vector<std::string>& paths,
                                                      const std::vector<uint64_t>& weights,
                                                      const std::string& output);

// Inputs that have the same names. They are from one build, so they add up first and are
// matched once.
struct Source {
  void Add(ProfileFile file, const Census& census);

  struct CountedFindings {
    std::vector<Finding> findings;
    std::vector<uint64_t> files;  // For each, how many would have had it by themselves.
  };

  // `sum` is the census of `profile` before its renaming, and is needed only for several files.
  CountedFindings Findings(const Census& sum) const;

  const std::string& name() const { return files.front().name(); }

  std::vector<ProfileFile> files;
  bool reported = false;  // Its warnings have been given.

  absl::flat_hash_map<uint64_t, llvm::SmallBitVector> files_with;  // By Census::calls.

  // Null while it is not in memory.
  std::unique_ptr<Resolution> resolution;
  std::unique_ptr<Profile> profile;
};

}  // namespace cxxremap

#endif  // REMAP_API_SOURCE_H_
