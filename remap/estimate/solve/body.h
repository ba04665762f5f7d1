// Estimates the counts of one new function.

#ifndef REMAP_ESTIMATE_SOLVE_BODY_H_
#define REMAP_ESTIMATE_SOLVE_BODY_H_

#include <optional>
#include <vector>

#include "remap/change/change.h"
#include "remap/estimate/evidence/branches.h"
#include "remap/estimate/evidence/measure.h"
#include "remap/estimate/evidence/values.h"
#include "remap/estimate/evidence/votes.h"

namespace cxxremap::estimate {

// All that the old profile says, in the forms that new code can ask for.
struct Evidence {
  // The arguments must outlive this.
  Evidence(const change::Change& change, const Measurement& measurement);

  const change::Change& change;
  const Thresholds thresholds;
  const std::vector<double> allocations;  // CountAllocations() of the new build.
  const Branches branches;
  const Votes votes;
  const Values values;
};

// How often the rest of the new build is thought to call a function.
struct Calls {
  double count = 0;
  bool is_guessed = false;  // Most of them come from code whose own count is a guess.
};

struct BodyEstimate {
  // What to tell clang, in which unknown code is hotter than it is likely to be.
  Flow flow;

  // By edge: it must not round to zero, since nothing shows that it is never taken.
  std::vector<bool> may_run;

  // By block: the count to go by for its callees, and for the report.
  std::vector<double> expected;

  // By block: its count follows from measured ones. Otherwise it is a guess.
  std::vector<bool> is_carried;

  // It has branches, and the old profile says nothing of any of them, nor of any value site.
  bool is_all_guessed = false;
};

// `counterpart` is the old body with its counts, or null. If `calls` has another count than that
// had, the function has new callers, whose arguments nobody has measured.
//
// Empty if nothing is known of the function, or its graph is too tangled to solve in linear time.
std::optional<BodyEstimate> EstimateBody(const Evidence& evidence, const Function& function,
                                         const Graph& graph, const Measured* counterpart,
                                         Calls calls);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SOLVE_BODY_H_
