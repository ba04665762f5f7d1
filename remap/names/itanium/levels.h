#ifndef REMAP_NAMES_ITANIUM_LEVELS_H_
#define REMAP_NAMES_ITANIUM_LEVELS_H_

// Takes a qualified name apart into its scopes, template arguments and tags, and puts it together
// again.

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

// The BarePath() of a name, or null if it is local or dependent.
inline const Term* GlobalPath(const Term& name, TermFactory& make) {
  Levels levels;
  return Dissect(&name, levels)->kind == Kind::kRoot ? BarePath(levels, make) : nullptr;
}

inline bool IsGlobal(const Term* name) {
  if (name->kind == Kind::kTemplated) name = name->left;
  return name->kind == Kind::kScoped && name->left->kind == Kind::kRoot;
}

inline bool IsConstructorOrDestructor(const Term& bare) {
  return bare.kind == Kind::kOperator && (bare.text()[0] == 'C' || bare.text()[0] == 'D');
}

// The path that `signature` knows a function by: that of the outermost function around it, if it is
// local, and `Cup::Cup` for a constructor.
inline const Term* DeclaredPath(const Term& name, TermFactory& make) {
  Levels levels;
  const Term* root = Dissect(&name, levels);
  while (root->kind == Kind::kLocal) {
    const Term* function = Unwrapped(root->left->left);
    if (function->kind != Kind::kFunction && function->kind != Kind::kEntity) break;
    levels.clear();
    root = Dissect(function->left, levels);
  }
  if (root->kind != Kind::kRoot) return make.stock().root;
  if (levels.size() > 1 && IsConstructorOrDestructor(*levels.back().bare())) {
    levels.back() = levels[levels.size() - 2];
  }
  return BarePath(levels, make);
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

using Items = llvm::SmallVector<const Term*, 8>;

// Splits a list of template arguments or parameters into its items. A pack, a literal or an
// expression is built like a list but counts as one item. It is recognised by the text at its end.
inline Items ItemsOf(const Term* list) {
  Items items;
  if (list->kind == Kind::kConstrained) list = list->left;
  for (; list->kind == Kind::kJoin && list->right->kind != Kind::kText; list = list->left) {
    items.push_back(list->right);
  }
  if (list->kind != Kind::kText) items.push_back(list);
  std::reverse(items.begin(), items.end());
  return items;
}

// A template or a plain name with other arguments, or with none.
inline const Term* WithArguments(const Term& name, const Items& arguments, TermFactory& make) {
  const bool templated = name.kind == Kind::kTemplated;
  const Term* list = nullptr;
  for (const Term* argument : arguments) list = make.Join(list, argument);
  if (list == nullptr) return templated ? name.left : &name;
  if (templated && name.right->kind == Kind::kConstrained) {
    list = make.Pair(Kind::kConstrained, list, name.right->right);
  }
  return make.Pair(Kind::kTemplated, templated ? name.left : &name, list);
}

// `core` with the tags, linkage and module of an unqualified name.
inline const Term* WithWrappersOf(const Term* name, const Term* core, TermFactory& make) {
  if (!name->IsWrapper()) return core;
  return make.Pair(name->kind, WithWrappersOf(name->left, core, make), name->right);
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
