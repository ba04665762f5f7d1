// Compares the old and the new body of one function.

#ifndef REMAP_CHANGE_BODIES_H_
#define REMAP_CHANGE_BODIES_H_

#include <cstdint>
#include <vector>

#include "remap/change/change.h"

namespace cxxremap::change {

// Whether both have the same hash, blocks, edges, counters, call sites and memory operations.
bool SameGraph(const Function& old_one, const Function& new_one);

// Whether two blocks end alike: in the same kind of instruction, and with the same cases.
bool SameCases(const Block& old_one, const Block& new_one);

// Whether a condition still asks the same question, perhaps negated: the same instructions compute
// it. `n < 10` and `n < 99` are different questions.
bool SameQuestion(const Change& change, const outline::Condition& old_one,
                  const outline::Condition& new_one);

// Whether the counters of the old body mean the same in the new one. Equal hashes are not enough: a
// hash covers only the graph, which stays as it is when a condition changes or when two `if`
// statements change places.
bool CountersStillApply(const Change& change, const Function& old_one, const Function& new_one);

inline constexpr uint32_t kNoBlock = UINT32_MAX;

// For each new block, the old one that has the same instructions among the same neighbours, or
// kNoBlock. It does not look at the source, so it holds across a reformat, renamed variables and
// #line directives.
std::vector<uint32_t> AlignBlocks(const Change& change, const Function& old_one,
                                  const Function& new_one);

}  // namespace cxxremap::change

#endif  // REMAP_CHANGE_BODIES_H_
