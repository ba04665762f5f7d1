// BOLT's text profiles, as perf2bolt, merge-fdata and an instrumented binary write them.

#ifndef REMAP_FORMATS_BOLT_FDATA_H_
#define REMAP_FORMATS_BOLT_FDATA_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

// Looks only at the first lines of the result of Input::AsText().
bool IsBoltData(std::string_view text);

absl::StatusOr<std::unique_ptr<Profile>> OpenBoltData(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_BOLT_FDATA_H_
