#ifndef REMAP_RESOLVE_MATCHING_H_
#define REMAP_RESOLVE_MATCHING_H_

#include <string>
#include <vector>

#include "remap/resolve/decision.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/resolver.h"

namespace cxxremap {

// Finds each old name in the new build, and spells its match as the profile's reader will look it
// up. A name without one keeps its spelling, and has the reason as its outcome.
void MatchNames(const NewBuild& new_build, const CanAddUp& can_add_up, Decisions& decisions,
                llvm::BumpPtrAllocator& arena, std::vector<std::string>& warnings);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_MATCHING_H_
