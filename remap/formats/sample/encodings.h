// Reads and writes samples in whichever encoding.

#ifndef REMAP_FORMATS_SAMPLE_ENCODINGS_H_
#define REMAP_FORMATS_SAMPLE_ENCODINGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

absl::StatusOr<Samples> ReadSamples(const Input& input);

// One that can hold both.
Samples::Encoding EncodingOfSum(const Samples& a, const Samples& b);

// Fails if the encoding cannot hold all of the profile.
absl::StatusOr<std::string> WriteSamples(const Samples& samples, Samples::Encoding encoding);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_ENCODINGS_H_
