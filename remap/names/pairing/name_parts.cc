#include "remap/names/pairing/name_parts.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/profile_name.h"

namespace cxxremap::pairing {
namespace {

// v11, __1, _V2, __cxx11, json_abi_v3_12_0, lts_20240722.
bool IsVersion(const Term& term) {
  if (term.kind != Kind::kIdentifier) return false;
  const llvm::StringRef name = term.text();
  const llvm::StringRef stem = name.rtrim("0123456789_");
  if (name.substr(stem.size()).ltrim('_').empty()) return false;
  return llvm::is_contained({"", "v", "V", "_V", "__cxx", "__ndk", "lts"}, stem) ||
         stem.ends_with("_v");
}

// Takes an unqualified name: "$_0" for a lambda that is local to a file, or "UlvE0_".
bool IsLambda(const Term* name) {
  while (name != nullptr && !name->IsLeaf()) name = name->left;
  if (name == nullptr) return false;
  return llvm::StringRef(name->text()).starts_with(name->kind == Kind::kIdentifier ? "$_" : "Ul");
}

// The next name on the way out: a function's, a template's, or a scope's.
const Term* InnermostScoped(const Term* term) {
  while (term != nullptr && !term->IsLeaf() && term->kind != Kind::kScoped) {
    // A thunk or a guard is a code and then a name.
    term = term->kind == Kind::kJoin && term->left->IsLeaf() ? term->right : term->left;
  }
  return term != nullptr && term->kind == Kind::kScoped ? term : nullptr;
}

Hash QualifiedName(const Term& symbol) {
  Hash key = symbol.kind == Kind::kJoin ? 1 : 0;
  const Term* const innermost = InnermostScoped(&symbol);
  for (const Term* name = innermost; name != nullptr; name = InnermostScoped(name->left)) {
    const Term& part = *Unwrapped(name->right);
    if (name != innermost && IsVersion(part)) continue;
    key = HashOf(key, IsLambda(&part) ? 0 : part.key.Folded());
  }
  return innermost != nullptr ? key : symbol.key.Folded();
}

Hash OwnLambda(const Term& symbol) {
  const Term* const name = InnermostScoped(&symbol);
  if (name == nullptr || name->right->kind != Kind::kOperator || name->right->text() != "cl")
    return 0;
  const Term* const scope = InnermostScoped(name->left);
  return scope != nullptr && IsLambda(scope->right) ? scope->key.Folded() : 0;
}

}  // namespace

NameParts NameParts::Of(std::string_view symbol, Parser& parser) {
  parser.Reset();
  NameParts parts;
  const Term* const term = parser.Parse(ProfileName::Split(symbol).symbol).term;
  if (term == nullptr) {
    parts.qualified_name = llvm::xxh3_64bits(symbol);
    return parts;
  }
  parts.qualified_name = QualifiedName(*term);
  parts.own_lambda = OwnLambda(*term);
  Hash previous = 0;
  ForEachTerm(*term, [&](const Term& part) {
    if (part.kind == Kind::kScoped && IsLambda(part.right))
      parts.lambdas.push_back(part.key.Folded());
    if (!part.IsLeaf() || part.kind == Kind::kTag || IsVersion(part) || IsLambda(&part)) return;
    const Hash word = part.key.Folded();
    parts.words.insert(parts.words.end(), {word, HashOf(previous, word)});
    previous = word;
  });
  parts.words = AsFeatures(std::move(parts.words));
  return parts;
}

bool MayHaveLambda(std::string_view symbol) {
  return symbol.find("$_") != symbol.npos || symbol.find("Ul") != symbol.npos;
}

}  // namespace cxxremap::pairing
