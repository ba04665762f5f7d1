// A sample profile counts lines from the start of each function. A profiler that finds no
// declaration lines counts from the start of the file instead, and clang does not notice.

#ifndef REMAP_FORMATS_SAMPLE_ABSOLUTE_LINES_H_
#define REMAP_FORMATS_SAMPLE_ABSOLUTE_LINES_H_

#include <set>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/formats/sample/samples.h"

namespace cxxremap {

bool LinesLookAbsolute(const Samples& samples);

// Returns the functions whose lines stay as they were, for want of a declaration line.
absl::StatusOr<std::set<SampleName>> SubtractDeclarationLines(DeclarationLineOf line_of,
                                                              Samples& samples);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_ABSOLUTE_LINES_H_
