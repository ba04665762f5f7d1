#ifndef REMAP_FORMATS_SAMPLE_SAMPLE_PROFILE_H_
#define REMAP_FORMATS_SAMPLE_SAMPLE_PROFILE_H_

// Lists and renames the names in a sample profile.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

// The adapter for LLVM's sample profiles and GCC's.
class SampleProfile final : public Profile {
 public:
  static absl::StatusOr<std::unique_ptr<Profile>> Open(const Input& input);

  SampleProfile(Samples samples, std::string file);

  const Samples& samples() const { return samples_; }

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
