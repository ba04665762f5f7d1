// GCC's instrumentation profile: a folder of .gcda files. docs/gcc.md describes its use.
//
// counts.h reads the files, and naming.h finds the function of each record. Once the resolver has
// matched those names, new_objects.h tells what became of each object, placement.h takes the
// records there, and layout.h names the files that this class then writes.

#ifndef REMAP_FORMATS_GCDA_GCDA_PROFILE_H_
#define REMAP_FORMATS_GCDA_GCDA_PROFILE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/gcda/placement.h"
#include "remap/formats/profile.h"
#include "remap/support/folder.h"
#include "remap/support/input.h"

namespace cxxremap {

// A .gcda file, or any folder.
bool IsGcda(const Input& input);

class GcdaProfile final : public Profile {
 public:
  // Takes names from the .gcno files that lie with the counts.
  static absl::StatusOr<std::unique_ptr<Profile>> Open(const Input& input);

  GcdaProfile(std::string name, std::vector<gcov::Counts> objects)
      : name_(std::move(name)), objects_(std::move(objects)) {}

  // For naming.h to fill in.
  std::vector<gcov::Counts>& objects() { return objects_; }

  void Warn(const std::string& text) { warnings_.push_back(name_ + ": " + text); }
  std::vector<std::string> Warnings() const override { return warnings_; }

  // Only the new build's notes have the numbers to write, so Rename() fails without them.
  void SetNewBuild(std::shared_ptr<const gcov::NewObjects> build) { build_ = std::move(build); }

  ProfileKind kind() const override { return ProfileKind::kGcda; }
  Convention convention() const override { return Convention::kIr; }
  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override;
  absl::Status Scale(uint64_t weight) override;
  std::vector<Placed> PlaceRecords(const Renaming& renaming) override;
  absl::Status Rename(const Renaming& renaming) override;

  // The rest follow PlaceRecords().
  absl::Status Merge(std::unique_ptr<Profile> other) override;

  // Says which flags g++ may need to accept the output, each with its reason.
  std::vector<std::string> NotesOnFlags() const;

  // A stream takes the counts of one object alone.
  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override;

  // Writes a folder or one file. Refuses to replace an input whose counts are not all kept.
  absl::Status WriteTo(const WriteOptions& options, const std::string& path);

 private:
  // A file of this profile, or of one that was merged into it.
  struct InputFile {
    gcov::ObjectPath path;
    std::optional<size_t> successor;
    bool loses_counts;
  };

  void WarnOfTwins();
  absl::Status CheckWritable(const WriteOptions& options) const;
  absl::Status WriteFile(const WriteOptions& options, const std::string& path);
  absl::Status WriteFolder(const std::string& folder);
  std::vector<std::string> NamesIn(const std::string& real_folder) const;
  void SetAsideIfStale(const gcov::Notes& notes, const std::string& folder, const std::string& file,
                       FolderContents& files);

  std::string name_;
  std::vector<gcov::Counts> objects_;
  std::shared_ptr<const gcov::NewObjects> build_;
  std::vector<std::string> warnings_;

  // PlaceRecords() makes these.
  gcov::Successors successors_;
  std::map<size_t, gcov::NewCounts> placed_;          // By position in `build_`.
  std::map<std::string, gcov::NewCounts> unclaimed_;  // The files without a successor, by name.
  std::vector<InputFile> inputs_;
  bool has_unchecked_records_ = false;
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_GCDA_GCDA_PROFILE_H_
