// How far the profile can be trusted in a build that the plugin compiled. A module that has changed
// has a ModuleReport in its object. Any other is as the outline and the profile have it.

#ifndef REMAP_JOB_BUILD_REPORT_H_
#define REMAP_JOB_BUILD_REPORT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/report/report.h"
#include "remap/support/input.h"

namespace cxxremap {

// Fails unless the outline is of the build that made the profile. Otherwise returns warnings of any
// part of the profile that it does not cover.
absl::StatusOr<std::vector<std::string>> CheckOutlineFits(const Input& profile,
                                                          const Input& outline);

// `build` has executables, libraries or objects.
absl::StatusOr<BuildReport> ReportOnBuild(const Input& profile, const Input& outline,
                                          const std::vector<Input>& build);

}  // namespace cxxremap

#endif  // REMAP_JOB_BUILD_REPORT_H_
