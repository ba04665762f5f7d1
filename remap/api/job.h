#ifndef REMAP_API_JOB_H_
#define REMAP_API_JOB_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "remap/resolve/resolution.h"
#include "remap/resolve/tally.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// The steps that Convert() and Check() have in common.
struct Job {
  struct Source {
    std::string name;
    std::unique_ptr<Resolution> resolution;
    std::unique_ptr<Profile> profile;
  };

  // Reads the profiles, all of one kind, and the files of both builds.
  static absl::StatusOr<Job> Read(const std::vector<std::string>& profiles,
                                  const JobOptions& options);

  // Fills in `new_build` and each source's resolution, and gives their warnings. Set `keeps_uniq`
  // if the output cannot tell clang to strip ".__uniq.N".
  void Resolve(bool keeps_uniq = false);

  // Amends the resolutions, if both builds have outlines.
  absl::Status Estimate();
  std::vector<std::string> NotesOnEstimates(const Tally& tally) const;

  // What the figures cannot say, and what would make them better.
  std::vector<std::string> Notes(const Tally& tally) const;

  void Step(const std::string& step) const;
  void Warn(const std::vector<std::string>& warnings) const;

  JobOptions options;
  ProfileKind kind = ProfileKind::kInstrumentation;
  std::vector<Symbols> new_files;
  std::vector<Symbols> old_files;
  std::unique_ptr<const NewBuild> new_build;  // Null without any `new_files`.
  std::vector<Source> sources;

  // Null unless Estimate() had outlines.
  std::shared_ptr<const outline::Outline> old_outline;
  std::shared_ptr<const outline::Outline> new_outline;
  std::unique_ptr<const estimate::Estimates> estimates;
};

}  // namespace cxxremap

#endif  // REMAP_API_JOB_H_
