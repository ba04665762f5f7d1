#ifndef REMAP_NAMES_ITANIUM_FOR_EACH_TERM_H_
#define REMAP_NAMES_ITANIUM_FOR_EACH_TERM_H_

// Visits the parts of a term.

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/term.h"

namespace cxxremap {

// Calls visit(const Term&) for every part of a term, in linear time and without recursion. A part
// that is substituted is visited once, unless it is a leaf.
template <typename Visit>
void ForEachTerm(const Term& root, Visit visit) {
  llvm::SmallDenseSet<const Term*, 64> seen;
  for (llvm::SmallVector<const Term*, 32> pending = {&root}; !pending.empty();) {
    const Term* term = pending.pop_back_val();
    if (term == nullptr) continue;
    if (term->MayBeShared() && !seen.insert(term).second) continue;
    visit(*term);
    if (!term->IsLeaf()) pending.append({term->right, term->left});
  }
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_FOR_EACH_TERM_H_
