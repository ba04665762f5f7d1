#ifndef REMAP_FORMATS_SAMPLE_TEXT_FORMAT_H_
#define REMAP_FORMATS_SAMPLE_TEXT_FORMAT_H_

// LLVM's text format for sample profiles.

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

// Looks only at the first lines of the result of Input::AsText().
bool IsTextSamples(std::string_view text);

absl::StatusOr<Samples> ReadTextSamples(const Input& input);

// Leaves out the traits and the symbol list, which the format cannot hold.
std::string WriteTextSamples(const Samples& samples);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_TEXT_FORMAT_H_
