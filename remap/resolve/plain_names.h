// Follows the rules for the functions that GCC's sample profiles know only by a plain name.

#ifndef REMAP_RESOLVE_PLAIN_NAMES_H_
#define REMAP_RESOLVE_PLAIN_NAMES_H_

#include "cxxremap/rewriter.h"
#include "remap/resolve/decision.h"
#include "remap/resolve/new_build.h"

namespace cxxremap {

// A rule such as `rename geo::Mix geo::Blend` cannot match the plain name "Mix", which has no
// scope. The new build does show the scope of "Blend", so `backward` tells what that was called.
//
// Several functions may have shared the old name. Each then gets a copy of the samples, which does
// no harm, because GCC finds an inlined call by its line as well as its name.
void MatchPlainNames(const NewBuild& build, const Rewriter& backward, Decisions& decisions);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_PLAIN_NAMES_H_
