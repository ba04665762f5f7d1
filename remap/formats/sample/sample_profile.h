#ifndef REMAP_FORMATS_SAMPLE_SAMPLE_PROFILE_H_
#define REMAP_FORMATS_SAMPLE_SAMPLE_PROFILE_H_

// Lists and renames the names in a sample profile.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

// Gives each name its new one.
class RenamingEdit : public SampleEdit {
 public:
  explicit RenamingEdit(const Renaming& renaming) : renaming_(renaming) {}

  SampleName Name(const SampleName& name) const override;

 private:
  const Renaming& renaming_;
};

// As Profile::ForEachUse(), with the total or count that each use's weight is taken from. That is
// null for a mention.
using UseVisitor = absl::FunctionRef<void(const NameUse& use, const uint64_t* weight)>;
void ForEachUse(const Samples& samples, UseVisitor visit);

// The adapter for LLVM's sample profiles and GCC's.
class SampleProfile final : public Profile {
 public:
  static absl::StatusOr<std::unique_ptr<Profile>> Open(const Input& input);

  SampleProfile(Samples samples, std::string file);

  const Samples& samples() const { return samples_; }
  const std::string& file() const { return file_; }

  // As Rename(), but these records, which have their new names, take the place of its own. The
  // summary stays that of what was measured, until another profile is merged in.
  absl::Status Replace(std::map<Context, FunctionSamples> functions, const Renaming& renaming);

  ProfileKind kind() const override { return ProfileKind::kSample; }
  Convention convention() const override { return ConventionOf(samples_); }
  void ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const override;
  absl::Status Rename(const Renaming& renaming) override;
  absl::Status MakeLinesRelative(DeclarationLineOf line_of) override;
  absl::Status Scale(uint64_t weight) override;
  absl::Status Merge(std::unique_ptr<Profile> other) override;
  absl::Status Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) override;
  std::vector<std::string> Warnings() const override { return warnings_; }

 private:
  Samples samples_;
  std::string file_;
  std::vector<Alias> aliases_;
  std::vector<std::string> warnings_;
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_SAMPLE_PROFILE_H_
