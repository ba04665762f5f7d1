// Reads and writes samples in whichever encoding.

#ifndef REMAP_FORMATS_SAMPLE_ENCODINGS_H_
#define REMAP_FORMATS_SAMPLE_ENCODINGS_H_

// Reads and writes a sample profile in any of its encodings.

#include <string>

#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

absl::StatusOr<Samples> ReadSamples(const Input& input);

// An encoding that can hold all the data of both profiles.
Samples::Encoding EncodingOfSum(const Samples& a, const Samples& b);

// Fails if the encoding cannot hold all of the profile.
absl::StatusOr<std::string> WriteSamples(const Samples& samples, Samples::Encoding encoding);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_ENCODINGS_H_
