#ifndef CXXREMAP_INSTR_COMPARE_H_
#define CXXREMAP_INSTR_COMPARE_H_

// Checks whether an instrumentation profile was made by a given binary.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/export.h"
#include "cxxremap/rules.h"

namespace cxxremap {

struct InstrComparison {
  // How many records one side lacks, or has in another shape.
  size_t differences = 0;

  // One line for each of the first few, in C++ spelling. Changed functions come first.
  std::vector<std::string> first_differences;

  bool identical() const { return differences == 0; }
};

// Says whether an instrumentation profile (raw, indexed or text) has exactly the functions,
// control-flow hashes, numbers of counters and value sites of an instrumented binary, after the
// rules. Both are given as the bytes of their files.
//
//   absl::StatusOr<InstrComparison> result = CompareWithBinary(profile, binary);
//   if (result.ok() && result->identical()) Merge(profile);
//
// Fails if either is damaged, or the binary is not instrumented. Takes time linear in their sizes,
// and may be called from any thread.
CXXREMAP_EXPORT absl::StatusOr<InstrComparison> CompareWithBinary(std::string_view profile,
                                                                  std::string_view binary,
                                                                  const Rules& rules = Rules(),
                                                                  size_t max_described = 10);

}  // namespace cxxremap

#endif  // CXXREMAP_INSTR_COMPARE_H_
