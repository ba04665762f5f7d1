// GCC's AutoFDO profiles, as create_gcov writes them.

#ifndef REMAP_FORMATS_SAMPLE_GCC_FORMAT_H_
#define REMAP_FORMATS_SAMPLE_GCC_FORMAT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

bool IsGccSamples(std::string_view bytes);

absl::StatusOr<Samples> ReadGccSamples(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_GCC_FORMAT_H_
