// Decides for each new function whether it keeps its measured record, gets an estimate, or has
// neither. Callers go first, since their counts say how often a callee runs.

#ifndef REMAP_ESTIMATE_FUNCTIONS_H_
#define REMAP_ESTIMATE_FUNCTIONS_H_

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/estimate/solve/body.h"
#include "remap/estimate/trust.h"

namespace cxxremap::estimate {

// The records that fit no old body, by the name of the new function that the rules give them to.
// They are from a run of the new build, or from a part of the old build that was not outlined.
using OtherRecords = absl::flat_hash_map<Id, llvm::SmallVector<const InstrRecord*, 1>>;

// What one new function gets.
struct Plan {
  const Measured* old_one = nullptr;     // Its old body, if the profile has that.
  bool keeps_record = false;             // That one's counters apply as they are.
  std::optional<BodyEstimate> estimate;  // Otherwise, what takes its place.
  bool needs_no_record = false;          // Its estimate is only for its callees and the report.
  bool has_own_record = false;           // One of the OtherRecords fits it.
  Work work;
};

// One for each of the new build's `functions`. Those named in `exported` may have callers that the
// new outline does not show.
std::vector<Plan> PlanFunctions(const Evidence& evidence, const Measurement& measurement,
                                const OtherRecords& others, const NameSet& exported);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_FUNCTIONS_H_
