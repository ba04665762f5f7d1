#ifndef REMAP_RESOLVE_MATCHING_H_
#define REMAP_RESOLVE_MATCHING_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cxxremap/rewriter.h"
#include "remap/resolve/decision.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/resolver.h"

namespace cxxremap {

// The control-flow hash of the old name at a position, if it has one.
using OldHash = std::function<std::optional<uint64_t>(uint32_t)>;

// Finds each old name in the new build, and spells its match as the profile's reader will look it
// up. A name without one keeps its spelling, and has the reason as its outcome.
void MatchNames(const NewBuild& new_build, const CanAddUp& can_add_up, const OldHash& old_hash,
                Decisions& decisions, llvm::BumpPtrAllocator& arena,
                std::vector<std::string>& warnings);

// Follows the rules for the functions that GCC's sample profiles know only by a plain name.
//
// A rule such as `rename geo::Mix geo::Blend` cannot match the plain name "Mix", which has no
// scope. The new build does show the scope of "Blend", so `backward` tells what that was called.
//
// Several functions may have shared the old name. Each then gets a copy of the samples, which does
// no harm, because GCC finds an inlined call by its line as well as its name.
void MatchPlainNames(const NewBuild& build, const Rewriter& backward, Decisions& decisions);

// Gives the functions that the outlines have paired their partners, in place of any match. `names`
// are the old names as the profile spells them.
void TakePartners(const OutlineVerdicts& verdicts, const std::vector<std::string_view>& names,
                  const NewBuild& new_build, Decisions& decisions);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_MATCHING_H_
