// Propeller's profiles of basic-block clusters, which clang takes as -fbasic-block-sections=list=.

#ifndef REMAP_FORMATS_PROPELLER_CLUSTERS_H_
#define REMAP_FORMATS_PROPELLER_CLUSTERS_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

bool IsPropellerClusters(std::string_view text);

absl::StatusOr<std::unique_ptr<Profile>> OpenPropellerClusters(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_PROPELLER_CLUSTERS_H_
