#ifndef REMAP_RESOLVE_REWRITING_H_
#define REMAP_RESOLVE_REWRITING_H_

#include <string>
#include <vector>

#include "cxxremap/rewriter.h"
#include "llvm/Support/Allocator.h"
#include "remap/names/rules/rule_set.h"
#include "remap/resolve/decision.h"
#include "remap/resolve/resolver.h"

namespace cxxremap {

bool NeedsRewriting(const Decision& decision);

// Gives each name without a match the spelling that the rules lead to, with any others that they
// allow as aliases. Set `sets_outcome` if there is no new build: the outcome then says whether the
// rewriting worked. Otherwise it keeps saying why the name has no match.
void RewriteNames(const Rewriter& rewriter, Convention convention, bool sets_outcome,
                  Decisions& decisions, llvm::BumpPtrAllocator& arena,
                  std::vector<std::string>& warnings);

// For a rewritten profile that had some functions under both their old and their new names. Either
// it was merged across the change, and they add up. Or it is from after the change, which left the
// old name to other code, and then nothing may move.
void AddUpOrHoldDoubled(const RuleSet& rules, const CanAddUp& have_one_body, bool has_body_hashes,
                        Decisions& decisions, std::vector<std::string>& warnings);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_REWRITING_H_
