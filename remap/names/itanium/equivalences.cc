#include "remap/names/itanium/equivalences.h"

#include <string_view>
#include <utility>

#include "llvm/Support/MathExtras.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

Equivalences::Equivalences(const TagClasses& tags, bool ignore_constraints, Table table)
    : filter_(llvm::PowerOf2Ceil(table.classes.size() / 2 + 64)),
      filter_mask_(filter_.size() - 1),
      table_(std::move(table)),
      tags_(&tags),
      ignore_constraints_(ignore_constraints) {
  for (const auto& entry : table_.classes) {
    const uint64_t hash = entry.first.Folded();
    filter_[hash & filter_mask_] |= uint64_t{1} << (hash >> 58) | uint64_t{1} << (hash >> 52 & 63);
  }
  MakeStock();
}

const Equivalences& Equivalences::None() {
  static const auto* const kNoTags = new TagClasses;
  static const auto* const kNone = new Equivalences(*kNoTags, false, {});
  return *kNone;
}

const Equivalences::Class* Equivalences::FindInTable(Fingerprint signature) const {
  const auto entry = table_.classes.find(signature);
  return entry != table_.classes.end() ? &entry->second : nullptr;
}

// `rename Box::put Box::store` must reach Box<int>::put[abi:v2], whose parts are not the rule's.
Fingerprint Equivalences::SignatureOfRenamed(const Term& scope, const Term& name) const {
  const Fingerprint ordinary = Mix(Kind::kScoped, scope.key, name.key);
  const Separated separated = Separate(scope, 0);
  const Fingerprint bare = Unwrapped(&name)->key;
  if (separated.path == scope.key && bare == name.key) return ordinary;

  const Class* path = Find(Kind::kScoped, Mix(Kind::kScoped, separated.path, bare));
  if (path == nullptr || (path->flags & Term::kRenamed) == 0) return ordinary;
  const bool moved = (path->flags & Term::kMoved) != 0;
  Fingerprint own = name.key - bare;
  // `static` is mangled in some scopes and not in others, such as an anonymous namespace.
  if (moved && HasWrapper(&name, Kind::kInternal)) {
    const Fingerprint marker = None().stock().internal->key;
    own = own - Mix(Kind::kInternal, marker, marker);
    if (own == kNoFingerprint && separated.path == scope.key) return path->key;
  }
  return Mix(Kind::kEntity, Mix(Kind::kEntity, moved ? separated.decorations : scope.key, own),
             path->key);
}

Equivalences::Separated Equivalences::Separate(const Term& name, int depth) const {
  const bool qualified = name.kind == Kind::kScoped || name.kind == Kind::kTemplated;
  if (!qualified || depth == kMaxScopes) return {name.key, kNoFingerprint};

  Separated separated = Separate(*name.left, depth + 1);
  Fingerprint decoration = name.right->key;
  if (name.kind == Kind::kScoped) {
    const Fingerprint bare = Unwrapped(name.right)->key;
    decoration = decoration - bare;
    separated.path = Mix(Kind::kScoped, separated.path, bare);
    if (const Class* path = Find(Kind::kScoped, separated.path)) separated.path = path->key;
  }
  if (separated.path == name.key) {
    separated.decorations = kNoFingerprint;
  } else if (decoration != kNoFingerprint) {
    separated.decorations = Mix(name.kind, separated.decorations, decoration);
  }
  return separated;
}

void Equivalences::MakeStock() {
  TermFactory make(*this);
  stock_.root = make.Leaf(Kind::kRoot, "");
  stock_.std = make.Pair(Kind::kScoped, stock_.root, make.Leaf(Kind::kIdentifier, "std"));
  stock_.pointer = make.Leaf(Kind::kText, "P");
  stock_.lvalue_reference = make.Leaf(Kind::kText, "R");
  stock_.rvalue_reference = make.Leaf(Kind::kText, "O");
  stock_.constant = make.Leaf(Kind::kText, "K");
  stock_.internal = make.Leaf(Kind::kText, "L");
  stock_.pack = make.Leaf(Kind::kText, "J");
  stock_.end = make.Leaf(Kind::kText, "E");
  stock_.empty = make.Leaf(Kind::kText, "");
  for (const char& letter : std::string_view("abcdefghijlmnostvwxyz")) {
    stock_.builtins[letter - 'a'] = make.Leaf(Kind::kBuiltin, {&letter, 1});
  }

  const auto in_std = [&](std::string_view name) {
    return make.Pair(Kind::kScoped, stock_.std, make.Leaf(Kind::kIdentifier, name));
  };
  const auto abbreviation = [&](char letter) -> const Term*& {
    return stock_.abbreviations[letter - 'a'];
  };
  const Term* character = stock_.builtins['c' - 'a'];
  const Term* traits = make.Pair(Kind::kTemplated, in_std("char_traits"), character);
  const Term* stream_arguments = make.Join(character, traits);
  abbreviation('a') = in_std("allocator");
  abbreviation('b') = in_std("basic_string");
  abbreviation('s') = make.Pair(
      Kind::kTemplated, abbreviation('b'),
      make.Join(stream_arguments, make.Pair(Kind::kTemplated, abbreviation('a'), character)));
  abbreviation('i') = make.Pair(Kind::kTemplated, in_std("basic_istream"), stream_arguments);
  abbreviation('o') = make.Pair(Kind::kTemplated, in_std("basic_ostream"), stream_arguments);
  abbreviation('d') = make.Pair(Kind::kTemplated, in_std("basic_iostream"), stream_arguments);
  stock_arena_ = std::move(make.arena());
}

}  // namespace cxxremap
