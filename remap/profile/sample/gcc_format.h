// GCC's AutoFDO profiles, as create_gcov writes them.

#ifndef REMAP_PROFILE_SAMPLE_GCC_FORMAT_H_
#define REMAP_PROFILE_SAMPLE_GCC_FORMAT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "remap/io/input.h"
#include "remap/profile/sample/samples.h"

namespace cxxremap {

bool IsGccSamples(std::string_view bytes);

absl::StatusOr<Samples> ReadGccSamples(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_PROFILE_SAMPLE_GCC_FORMAT_H_
