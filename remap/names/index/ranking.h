#ifndef REMAP_NAMES_INDEX_RANKING_H_
#define REMAP_NAMES_INDEX_RANKING_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "remap/names/index/equivalence_class.h"

namespace cxxremap {

// The index of the one candidate that differs from `name` only in places where every other differs
// too, if there is such a one.
std::optional<size_t> Closest(const ClassMember& name, const std::vector<Candidate>& candidates);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_RANKING_H_
