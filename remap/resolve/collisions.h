// Two functions that left a conversion under one name would be merged, and one that took a name of
// the new build by chance would pass for that function. This sees to it that neither happens.

#ifndef REMAP_RESOLVE_COLLISIONS_H_
#define REMAP_RESOLVE_COLLISIONS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "llvm/Support/Allocator.h"
#include "remap/resolve/decision.h"

namespace cxxremap {

// Added to a name that may not keep its spelling and has no other.
inline constexpr std::string_view kUnmatchedSuffix = ".unmatched";

// Changes the decisions until no two have the same new name or alias, unless one joins the other.
// A name for which `is_reserved`, as the new build's are, may go only to its match. A name that
// cannot have the spelling it wants goes back to its old one, and is ambiguous if it was to be
// renamed. The order of the decisions does not matter.
void AvoidCollisions(Decisions& decisions, absl::FunctionRef<bool(std::string_view)> is_reserved,
                     llvm::BumpPtrAllocator& arena);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_COLLISIONS_H_
