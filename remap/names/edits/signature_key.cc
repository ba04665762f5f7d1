#include "remap/names/edits/signature_key.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/itanium/numbered.h"

namespace cxxremap {
namespace {

// A conversion's type and a lambda's parameters are part of a signature, and its number may have
// changed with them.
const Term* WithoutTypes(const Level& level, TermFactory& make) {
  const Term* bare = level.bare();
  if (IsNumberedPerFile(*level.scoped)) return make.Leaf(Kind::kText, "$_");
  if (bare->kind == Kind::kIdentifier || bare->kind == Kind::kOperator) return bare;
  while (bare->kind == Kind::kJoin) bare = bare->left;
  return bare->IsLeaf() ? make.Leaf(Kind::kText, bare->text().substr(0, 2)) : bare;
}

const Term* QualifiedNameOnly(const Term& name, TermFactory& make) {
  Levels levels;
  const Term* path = Dissect(&name, levels);
  for (const Level& level : levels) {
    path = make.Pair(Kind::kScoped, path, WithoutTypes(level, make));
  }
  return make.Pair(Kind::kFunction, path, nullptr);
}

}  // namespace

Fingerprint KeyWithoutSignatures(const Term& symbol, llvm::function_ref<bool(const Term&)> covered,
                                 TermFactory& make) {
  const auto without = [&](const Term& original, const Term& rebuilt) {
    const Term& function = *Unwrapped(&original);
    if (function.kind != Kind::kFunction || !covered(*function.left)) return &rebuilt;
    return original.IsWrapper() ? rebuilt.left : QualifiedNameOnly(*rebuilt.left, make);
  };
  return MapTerm(symbol, make, without)->key;
}

SignatureParts::SignatureParts(const Term& symbol) {
  ForEachTerm(symbol, [this](const Term& term) {
    if (term.kind != Kind::kJoin) parts_.push_back(term.key.Folded());
    if (term.kind != Kind::kFunction && term.kind != Kind::kTemplated) return;
    // A parameter or argument counts once more if it is in the same place.
    const Fingerprint list = {static_cast<uint64_t>(term.kind), 0};
    for (const auto [place, item] : llvm::enumerate(ItemsOf(term.right))) {
      parts_.push_back(Mix(place, list, item->key).Folded());
    }
  });
  llvm::sort(parts_);
  parts_.erase(std::unique(parts_.begin(), parts_.end()), parts_.end());
}

double SignatureParts::Similarity(const SignatureParts& other) const {
  size_t common = 0;
  auto theirs = other.parts_.begin();
  for (const uint64_t part : parts_) {
    while (theirs != other.parts_.end() && *theirs < part) ++theirs;
    common += theirs != other.parts_.end() && *theirs == part ? 1 : 0;
  }
  return static_cast<double>(common) /
         static_cast<double>(parts_.size() + other.parts_.size() - common);
}

}  // namespace cxxremap
