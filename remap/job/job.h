#ifndef REMAP_JOB_JOB_H_
#define REMAP_JOB_JOB_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "remap/advise/explain/rule_usage.h"
#include "remap/job/estimation.h"
#include "remap/job/sample_estimation.h"
#include "remap/job/source.h"
#include "remap/report/report.h"
#include "remap/resolve/resolver.h"
#include "remap/resolve/tally.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

class GccNamer;

// What `convert` and `check` work on, and the passes that they have in common. RunConvert() and
// RunCheck() call the passes in the order in which they are declared here.
//
// Only the first few sources stay in memory. The others are read again for each pass, so that
// memory does not grow with their number.
struct Job {
  using SourceStep = absl::FunctionRef<absl::Status(Source&)>;

  // Reads the profiles, which must all be of one kind, and the files of both builds. With
  // `keeps_apart`, only profiles with the same names become one source.
  static absl::StatusOr<std::unique_ptr<Job>> Read(std::vector<ProfileFile> profiles,
                                                   const JobOptions& options,
                                                   bool keeps_apart = false);

  // Indexes the new build and resolves the first source by the rules alone. ForEachSource() then
  // resolves each other source as it gets there. Set `keeps_uniq` if the output's format cannot
  // tell clang to strip ".__uniq.N".
  void MatchNames(bool keeps_uniq = false);

  // Checks that adding up profiles with different names changed no decision. If it may have, reads
  // them again and keeps them apart.
  absl::Status ConfirmSums();

  // If both builds have outlines, compares them and resolves the sources again.
  absl::Status EstimateChangedBodies();

  // The resolutions are now final. Gives the first source's warnings, and has ForEachSource() give
  // those of the others. Warnings about unused rules follow the last source.
  void StartWarnings();

  // Brings each source into memory and calls `work` on it, on all cores, and then `take`, on this
  // thread and in order.
  absl::Status ForEachSource(SourceStep work, SourceStep take);
  absl::Status ForEachSource(SourceStep take);

  // Whether the profiles are sample profiles, and both builds have outlines.
  bool MovesSamples() const;

  const estimate::Estimates* estimates() const {
    if (sample_estimation != nullptr) return &sample_estimation->estimates();
    return estimation != nullptr ? &estimation->estimates() : nullptr;
  }

  // What the figures cannot say, and what would make them better.
  std::vector<std::string> Notes(const Tally& tally) const;

  void Step(const std::string& step) const;
  void Warn(const std::vector<std::string>& warnings) const;

  JobOptions options;
  ProfileKind kind = ProfileKind::kInstrumentation;
  std::vector<Symbols> new_files;
  std::vector<Symbols> old_files;
  CommonStyle style;                          // Empty without any `new_files`.
  std::unique_ptr<const NewBuild> new_build;  // Likewise.

  // If both builds have outlines, the one that suits the profiles is not null.
  std::unique_ptr<const Estimation> estimation;
  std::unique_ptr<const SampleEstimation> sample_estimation;

  std::vector<Source> sources;

 private:
  // Enough for the profiles of a few programs, or from both sides of a change, to be read only
  // once.
  static constexpr size_t kSourcesKept = 4;

  absl::Status ReadBuilds();
  absl::Status ReadSources(std::unique_ptr<Profile> first, bool keeps_apart);
  absl::Status Reopen(Source& source) const;
  absl::Status MoveSamples();
  void Resolve(Source& source, OldNames old_names, const OutlineVerdicts* verdicts) const;
  absl::Status ResolveWithOutlines(Source& source) const;
  void WarnOnce(Source& source);
  void NoteRulesUsedBy(const Resolution& resolution);

  std::vector<ProfileFile> files_;
  std::shared_ptr<const GccNamer> gcc_namer_;  // Null unless the profiles are .gcda files.
  std::optional<Resolver> resolver_;
  std::optional<RuleUsage> rule_usage_;
};

// The passes of Convert(), which cxxremap/convert.h describes.
absl::StatusOr<Conversion> RunConvert(const std::vector<std::string>& profiles,
                                      const std::string& output, const ConvertOptions& options);

struct FinishedCheck {
  std::unique_ptr<Job> job;
  Report report;  // Points into the job.
};

// The passes of Check().
absl::StatusOr<FinishedCheck> RunCheck(const std::string& profile, const CheckOptions& options);

}  // namespace cxxremap

#endif  // REMAP_JOB_JOB_H_
