#ifndef REMAP_ESTIMATE_SETTLE_H_
#define REMAP_ESTIMATE_SETTLE_H_

#include "remap/estimate/counterparts.h"
#include "remap/estimate/estimates.h"
#include "remap/estimate/votes.h"

namespace cxxremap::estimate {

// Decides for each new function whether it keeps an old record, gets an estimate, or has neither.
// Fills in `added` and `superseded`.
void SettleFunctions(const instr::Data& profile, const Change& change,
                     const Counterparts& counterparts, Estimates& out);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SETTLE_H_
