#ifndef REMAP_API_JOB_H_
#define REMAP_API_JOB_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "remap/advise/explain/rule_usage.h"
#include "remap/api/estimation.h"
#include "remap/api/gcc_job.h"
#include "remap/api/source.h"
#include "remap/resolve/resolver.h"
#include "remap/resolve/tally.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// The steps that Convert() and Check() have in common. Only the first few sources stay in memory.
// The others are read again for each step, so that memory does not grow with their number.
struct Job {
  using SourceStep = absl::FunctionRef<absl::Status(Source&)>;

  // Reads the profiles, all of one kind, and the files of both builds.
  static absl::StatusOr<std::unique_ptr<Job>> Read(std::vector<ProfileFile> profiles,
                                                   const JobOptions& options);

  // Fills in `new_build` and `estimation`. From now on a source comes with its resolution, and
  // gives its warnings once. Set `keeps_uniq` if the output cannot tell clang to strip ".__uniq.N".
  absl::Status Resolve(bool keeps_uniq = false);

  // Brings each source into memory and calls `work` on it, on all cores, and then `take`, on this
  // thread and in order.
  absl::Status ForEachSource(SourceStep work, SourceStep take);
  absl::Status ForEachSource(SourceStep take);

  const estimate::Estimates* estimates() const {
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

  std::unique_ptr<const Estimation> estimation;  // Null unless both builds have outlines.

  std::vector<Source> sources;

 private:
  absl::Status Estimate();
  absl::Status ReadBuilds();
  absl::Status ReadSources(std::vector<ProfileFile> files, std::unique_ptr<Profile> first);
  void Resolve(Source& source, OldNames old_names) const;
  void Report(Source& source);

  std::optional<GccNamer> gcc_namer_;
  std::optional<Resolver> resolver_;
  std::optional<RuleUsage> rule_usage_;
};

}  // namespace cxxremap

#endif  // REMAP_API_JOB_H_
