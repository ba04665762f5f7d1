// Did this instrumented build write this profile?

#ifndef REMAP_JOB_STRICT_H_
#define REMAP_JOB_STRICT_H_

#include <cstddef>

#include "absl/types/span.h"
#include "cxxremap/instr_compare.h"
#include "remap/formats/profile.h"
#include "remap/resolve/resolution.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// Lists how an instrumentation profile differs from what the binaries in `build` would write.
// `resolution` is that of the profile, which has not been renamed, against the same binaries.
InstrComparison CompareWithRecords(const Profile& profile, const Resolution& resolution,
                                   absl::Span<const Symbols> build, size_t max_described);

}  // namespace cxxremap

#endif  // REMAP_JOB_STRICT_H_
