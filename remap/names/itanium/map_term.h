#ifndef REMAP_NAMES_ITANIUM_MAP_TERM_H_
#define REMAP_NAMES_ITANIUM_MAP_TERM_H_

// Makes a changed copy of a term.

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

// Rebuilds a term from its leaves up, in linear time and without recursion. For each term that is
// not a leaf, `replace` gets the original and a copy whose children are already replaced, and
// returns the term to use.
inline const Term* MapTerm(
    const Term& root, TermFactory& make,
    llvm::function_ref<const Term*(const Term& original, const Term& rebuilt)> replace) {
  llvm::SmallDenseMap<const Term*, const Term*, 128> done;
  const auto is_ready = [&](const Term* term) {
    return term == nullptr || term->IsLeaf() || done.contains(term);
  };
  const auto result = [&](const Term* term) {
    return term == nullptr || term->IsLeaf() ? term : done[term];
  };
  for (llvm::SmallVector<const Term*, 32> pending = {&root}; !pending.empty();) {
    const Term* term = pending.back();
    if (is_ready(term)) {
      pending.pop_back();
    } else if (!is_ready(term->left) || !is_ready(term->right)) {
      pending.append({term->right, term->left});
    } else {
      const Term* left = result(term->left);
      const Term* right = result(term->right);
      const bool same = left == term->left && right == term->right;
      const Term* replaced = replace(*term, same ? *term : *make.Pair(term->kind, left, right));
      done[term] = make.AsOccurrence(replaced, term->occurrence);
    }
  }
  return result(&root);
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_MAP_TERM_H_
