// GCC's instrumentation profile: a folder of .gcda files. docs/gcc.md describes its use.

#ifndef REMAP_FORMATS_GCDA_GCDA_PROFILE_H_
#define REMAP_FORMATS_GCDA_GCDA_PROFILE_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/gcda/placement.h"
#include "remap/formats/profile.h"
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
  absl::Status Rename(const Renaming& renaming) override;

  // These three follow Rename(). A stream takes the counts of one object alone.
  absl::Status Merge(std::unique_ptr<Profile> other) override;
  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override;
  absl::Status WriteTo(const WriteOptions& options, const std::string& path);

 private:
  absl::Status CheckWritable(const WriteOptions& options) const;
  std::string FileNameOf(const gcov::Notes& notes) const;

  std::string name_;
  std::vector<gcov::Counts> objects_;
  std::shared_ptr<const gcov::NewObjects> build_;
  gcov::Placement placement_;
  std::vector<std::string> warnings_;
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_GCDA_GCDA_PROFILE_H_
