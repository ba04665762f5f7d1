// Did this instrumented build write this profile?

#ifndef REMAP_API_STRICT_H_
#define REMAP_API_STRICT_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "cxxremap/instr_compare.h"
#include "cxxremap/rules.h"
#include "remap/formats/profile.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// CompareWithBinary() for files that are open already. `build` is one instrumented binary or
// several. `profile` is of kind kInstrumentation, and has not been renamed.
InstrComparison CompareWithRecords(const Profile& profile, absl::Span<const Symbols> build,
                                   const Rules& rules, size_t max_described);

}  // namespace cxxremap

#endif  // REMAP_API_STRICT_H_
