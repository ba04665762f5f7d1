#ifndef REMAP_ESTIMATE_SAME_BODY_H_
#define REMAP_ESTIMATE_SAME_BODY_H_

#include "remap/estimate/votes.h"

namespace cxxremap::estimate {

// Whether an old record's counters mean the same in a new function. Equal hashes are not enough: a
// hash covers only the graph, which stays as it is when the arms of an `if` change places.
bool CountersStillApply(const Change& change, const Measured& old_one, const Function& function,
                        const Graph& graph);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAME_BODY_H_
