// Proposals of `signature` and `renumber`, which come from hashes and not from votes.

#ifndef REMAP_ADVISE_INFER_EDIT_PROPOSALS_H_
#define REMAP_ADVISE_INFER_EDIT_PROPOSALS_H_

#include <string>
#include <vector>

#include "remap/advise/infer/build.h"
#include "remap/advise/infer/proposer.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// A rule for each function of these pairs, which have one qualified name each.
std::vector<Proposal> SignatureProposals(const std::vector<FunctionPair>& namesakes,
                                         const Equivalences& rules);

// The same rules, with one for the scope wherever that has too many to read.
std::vector<std::string> GroupedByScope(const std::vector<Proposal>& signatures);

// A rule for each set of siblings that the hashes put in another order.
std::vector<Proposal> RenumberProposals(const Build& old_build, const Build& new_build,
                                        const RuleSet& rules);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_EDIT_PROPOSALS_H_
