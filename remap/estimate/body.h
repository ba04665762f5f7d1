// The counts of one new function's blocks.

#ifndef REMAP_ESTIMATE_BODY_H_
#define REMAP_ESTIMATE_BODY_H_

#include <optional>

#include "remap/estimate/votes.h"

namespace cxxremap::estimate {

// How often the rest of the new build is thought to call a function.
struct Calls {
  double count = 0;
  bool complete = false;    // It has direct callers, and the counts of all of them are known.
  double in_old_build = 0;  // The counterpart's direct calls.
};

// Empty if nothing is known of the function, or its graph is too tangled. clang then optimises it
// as it would without a profile.
std::optional<Flow> EstimateBody(const Change& change, const Function& function, const Graph& graph,
                                 const Measured* counterpart, Calls calls);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_BODY_H_
