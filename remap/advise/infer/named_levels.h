#ifndef REMAP_ADVISE_INFER_NAMED_LEVELS_H_
#define REMAP_ADVISE_INFER_NAMED_LEVELS_H_

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/advise/explain/suggestion.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

// The levels of a function's or variable's name. Empty for what is local, or neither.
inline Levels AllLevels(const Term* symbol) {
  Levels levels;
  if (symbol == nullptr) return levels;
  symbol = Unwrapped(symbol);
  if (symbol->kind != Kind::kFunction && symbol->kind != Kind::kEntity) return levels;
  return Dissect(symbol->left, levels)->kind == Kind::kRoot ? levels : Levels();
}

// The same down to the last that somebody chose: its own, or its class's if it is a constructor or
// an operator.
inline Levels NamedLevels(const Term* symbol) {
  Levels levels = AllLevels(symbol);
  if (!levels.empty() && levels.back().bare()->kind != Kind::kIdentifier) levels.pop_back();
  return !levels.empty() && levels.back().bare()->kind == Kind::kIdentifier ? levels : Levels();
}

inline bool IsTemplate(const Levels& levels) {
  return llvm::any_of(levels, [](const Level& level) { return level.templated != nullptr; });
}

// Every program has what the compiler and the standard library put there. For NamedLevels().
inline bool IsReserved(const Levels& levels) {
  const Term& outermost = *levels.front().bare();
  if (!outermost.IsLeaf()) return true;
  return IsReservedName(outermost.text()) ||
         llvm::StringRef(outermost.text()).starts_with(kFileInitializer) ||
         llvm::StringRef(levels.back().bare()->text()).starts_with("$_");
}

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_NAMED_LEVELS_H_
