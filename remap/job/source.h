#ifndef REMAP_JOB_SOURCE_H_
#define REMAP_JOB_SOURCE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/estimate/samples/mover.h"
#include "remap/formats/profile.h"
#include "remap/resolve/addends.h"
#include "remap/resolve/resolution.h"
#include "remap/support/input.h"

namespace cxxremap {

// A fingerprint of which names a profile has, to recognise profiles of the same build. Its hashes
// are valid only within this process.
struct Census {
  static Census Of(const Profile& profile);

  // Equal for profiles with the same functions and the same other names. Those would get the same
  // decisions, so they can be added up first and renamed once. Empty if the format does not allow
  // it.
  std::optional<uint64_t> names;

  // Equal for profiles that can be added up first even if their names differ, subject to
  // Addends::Confirm(). Empty if this one cannot.
  std::optional<uint64_t> family;

  Addends::Uses uses;
};

// One input of a job, which can be opened more than once.
class ProfileFile {
 public:
  ProfileFile(std::string path, uint64_t weight) : path_(std::move(path)), weight_(weight) {}

  // Opens it with OpenAddend(), and multiplies its counts by the weight.
  absl::StatusOr<std::unique_ptr<Profile>> Open();

  const std::string& path() const { return path_; }
  const std::string& name() const { return name_; }  // For messages, once it has been opened.

 private:
  std::string path_;
  uint64_t weight_;
  std::string name_;
  std::optional<Input> piped_;  // The bytes of a pipe, which cannot be read twice.
};

// Lists the inputs, with each folder replaced by the profiles in it, in the order of their paths. A
// folder of GCC's counts stays, since it is one profile. Fails if `output` is in such a folder.
absl::StatusOr<std::vector<ProfileFile>> ListProfiles(const std::vector<std::string>& paths,
                                                      const std::vector<uint64_t>& weights,
                                                      const std::string& output);

// Inputs that add up first and are matched once.
struct Source {
  const std::string& name() const { return files.front().name(); }

  // The warnings of `resolution`, each with the name of the file that it is about.
  std::vector<std::string> Warnings() const;

  // Adds the findings of `resolution`, each once for every file that it is true of.
  void CountFindings(Tally& tally) const;

  std::vector<ProfileFile> files;
  Addends addends;                                 // Of `files`, if there are several.
  std::vector<Addends::Warning> addends_warnings;  // Set if those differ.
  bool has_warned = false;                         // Its warnings have been given.

  // Null while it is not in memory.
  std::unique_ptr<Resolution> resolution;
  std::unique_ptr<Profile> profile;

  // Its samples in the new build, if outlines have moved them.
  std::optional<estimate::MovedSamples> moved;
};

}  // namespace cxxremap

#endif  // REMAP_JOB_SOURCE_H_
