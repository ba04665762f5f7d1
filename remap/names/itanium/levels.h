#ifndef REMAP_NAMES_ITANIUM_LEVELS_H_
#define REMAP_NAMES_ITANIUM_LEVELS_H_

#include <algorithm>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

// One level of a qualified name, such as `Box[abi:v2]<int>`.
struct Level {
  const Term* scoped;
  const Term* templated;  // Or null.

  const Term* bare() const { return Unwrapped(scoped->right); }
  bool IsPlain() const { return templated == nullptr && scoped->right == bare(); }
};

using Levels = llvm::SmallVector<Level, 8>;

// Fills in a name's levels, outermost first, and returns what encloses them: the global scope, a
// function's, or a type such as a template parameter.
inline const Term* Dissect(const Term* name, Levels& levels) {
  if (name->kind == Kind::kMethod) name = name->left;
  while (levels.size() < kMaxScopes) {
    const Term* templated = name->kind == Kind::kTemplated ? name : nullptr;
    const Term* scoped = templated != nullptr ? name->left : name;
    if (scoped->kind != Kind::kScoped) break;
    levels.push_back({scoped, templated});
    name = scoped->left;
  }
  std::reverse(levels.begin(), levels.end());
  return name;
}

// The name as `rename` sees it: from the global scope, without tags, linkage or arguments.
inline const Term* BarePath(llvm::ArrayRef<Level> levels, TermFactory& make) {
  const Term* path = make.stock().root;
  for (const Level& level : levels) path = make.Pair(Kind::kScoped, path, level.bare());
  return path;
}

// The scope around the outermost template in a name, or the name if it has none.
inline const Term* OutsideTemplates(const Term* name) {
  Levels levels;
  Dissect(name, levels);
  for (const Level& level : levels) {
    if (level.templated != nullptr) return level.scoped->left;
  }
  return name;
}

// The ABI tags of an unqualified name.
inline llvm::SmallVector<const Term*, 2> TagsOf(const Term* name) {
  llvm::SmallVector<const Term*, 2> tags;
  for (; name->IsWrapper(); name = name->left) {
    if (name->kind == Kind::kTagged) tags.push_back(name->right);
  }
  return tags;
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_LEVELS_H_
