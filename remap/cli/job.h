// The steps that `convert` and `check` have in common.

#ifndef REMAP_CLI_JOB_H_
#define REMAP_CLI_JOB_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/rules.h"
#include "remap/cli/command.h"
#include "remap/formats/profile.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/plan.h"
#include "remap/resolve/tally.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

inline constexpr Option kToOption = {"to", "NEW", "Look for the new names here; may be repeated",
                                     Option::kRepeated};
inline constexpr Option kFromOption = {
    "from", "OLD", "Take names for a profile's bare hashes from here", Option::kRepeated};

struct Job {
  struct Source {
    std::string name;
    std::unique_ptr<Plan> plan;
    std::unique_ptr<Profile> profile;
  };

  // Reads the rules, the profiles (all of one kind), and the files of --to and --from.
  static absl::StatusOr<Job> Read(const Arguments& arguments);

  // Fills in `new_build`, each source's plan and `tally`, and prints their warnings.
  void MakePlans();

  // What the figures cannot say, and what would make them better.
  std::vector<std::string> Notes() const;

  // Leaves the memory to the end of the process, which frees it far faster than destructors do.
  void Abandon() &&;

  Rules rules;
  ProfileKind kind = ProfileKind::kInstrumentation;
  std::vector<std::string> new_paths;
  std::vector<Symbols> new_files;
  std::vector<Symbols> old_files;
  std::unique_ptr<const NewBuild> new_build;  // Null without --to.
  std::vector<Source> sources;
  Tally tally;
};

}  // namespace cxxremap

#endif  // REMAP_CLI_JOB_H_
