// A diff of two builds' sources, from the hashes of their lines.

#ifndef REMAP_ESTIMATE_LINE_MATCH_H_
#define REMAP_ESTIMATE_LINE_MATCH_H_

#include <vector>

#include "remap/outline/outline.h"

namespace cxxremap::estimate {

using outline::Id;
using outline::Outline;

// For each old line, the new line that it has become, or 0. No two get the same one. A line may
// have moved, even to another file, or been edited. Paths do not matter. Takes linear time, but for
// sorting.
std::vector<Id> MatchLines(const Outline& old_build, const Outline& new_build);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_LINE_MATCH_H_
