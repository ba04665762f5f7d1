#include "remap/names/pairing/name_parts.h"

#include <algorithm>
#include <array>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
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

// The next term on the way out of a name. A thunk or a guard is a code and then a name.
const Term* Outer(const Term& term) {
  return term.kind == Kind::kJoin && term.left->IsLeaf() ? term.right : term.left;
}

// The next name on the way out: a function's, a template's, or a scope's.
const Term* InnermostScoped(const Term* term) {
  while (term != nullptr && !term->IsLeaf() && term->kind != Kind::kScoped) term = Outer(*term);
  return term != nullptr && term->kind == Kind::kScoped ? term : nullptr;
}

// One part of a qualified name. The type of a conversion and the parameters of a lambda belong to a
// signature, and a lambda's number may have changed with them.
const Term* WithoutTypes(const Term& part, TermFactory& make) {
  if (IsLambda(&part)) return make.Leaf(Kind::kText, "Ul");
  const Term* first = &part;
  while (first->kind == Kind::kJoin) first = first->left;
  const std::string_view code = first->kind == Kind::kText ? first->text().substr(0, 2) : "";
  return code == "cv" || code == "Ut" || code == "CI" ? make.Leaf(Kind::kText, code) : &part;
}

// Lists the distinct runs of three characters in one name after another. Unlike words, they also
// find C names that differ by a few letters.
class Trigrams {
 public:
  static constexpr int kBits = 16;

  const std::vector<uint32_t>& Of(std::string_view name) {
    ++stamp_;
    hashes_.clear();
    uint32_t window = 0;
    for (const unsigned char c : name) {
      window = (window << 8 | c) & 0xFFFFFF;
      const uint32_t hash = window * 0x9E3779B1U >> (32 - kBits);
      if (last_seen_[hash] != stamp_) hashes_.push_back(hash);
      last_seen_[hash] = stamp_;
    }
    return hashes_;
  }

 private:
  std::vector<uint32_t> last_seen_ = std::vector<uint32_t>(1 << kBits);
  std::vector<uint32_t> hashes_;
  uint32_t stamp_ = 0;
};

Hash OwnLambda(const Term& symbol) {
  const Term* const name = InnermostScoped(&symbol);
  if (name == nullptr || name->right->kind != Kind::kOperator || name->right->text() != "cl")
    return 0;
  const Term* const scope = InnermostScoped(name->left);
  return scope != nullptr && IsLambda(scope->right) ? scope->key.Folded() : 0;
}

}  // namespace

const Term* QualifiedName(const Term& symbol, Scopes scopes, TermFactory& make) {
  const Term* const innermost = InnermostScoped(&symbol);
  if (innermost == nullptr) return nullptr;
  llvm::SmallVector<const Term*, 16> outwards;
  for (const Term* term = innermost; term != nullptr && !term->IsLeaf(); term = Outer(*term)) {
    // This steps over the template arguments of an enclosing function, which are of its signature.
    if (term->kind == Kind::kFunction) term = InnermostScoped(term);
    if (term == nullptr) break;
    outwards.push_back(term);
  }
  const Term* name = make.stock().root;
  for (const Term* term : llvm::reverse(outwards)) {
    if (term->kind == Kind::kScoped) {
      const Term& part = *Unwrapped(term->right);
      if (scopes == Scopes::kWithoutVersions && term != innermost && IsVersion(part)) continue;
      name = make.Pair(Kind::kScoped, name, WithoutTypes(part, make));
    } else if (scopes == Scopes::kExact &&
               (term->kind == Kind::kTemplated || term->kind == Kind::kLocal)) {
      if (term->right != nullptr) name = make.Pair(Kind::kTemplated, name, term->right);
    }
  }
  // A thunk is not the function that it leads to.
  return symbol.kind == Kind::kJoin ? make.Join(make.stock().empty, name) : name;
}

std::vector<Hash> SignatureFeatures(const Term& symbol) {
  std::vector<Hash> features;
  ForEachTerm(symbol, [&](const Term& term) {
    if (term.kind != Kind::kJoin) features.push_back(term.key.Folded());
    if (term.kind != Kind::kFunction && term.kind != Kind::kTemplated) return;
    for (const auto [position, item] : llvm::enumerate(ItemsOf(term.right))) {
      features.push_back(HashOf(term.kind, position, item->key.Folded()));
    }
  });
  return AsFeatures(std::move(features));
}

NameParts NameParts::Of(std::string_view symbol, Parser& parser) {
  parser.Reset();
  NameParts parts;
  const Term* const term = parser.Parse(ProfileName::Split(symbol).symbol).term;
  if (term == nullptr) {
    parts.qualified_name = llvm::xxh3_64bits(symbol);
    return parts;
  }
  const Term* const name = QualifiedName(*term, Scopes::kWithoutVersions, parser.factory());
  parts.qualified_name = (name != nullptr ? name : term)->key.Folded();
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

std::vector<std::string_view> NearestNames(const std::vector<std::string_view>& queries,
                                           const std::vector<std::string_view>& candidates) {
  constexpr double kLeastLikeness = 0.5;
  const size_t count = std::min(queries.size(), kMaxNearestQueries);
  Trigrams trigrams;
  std::vector<uint32_t> holders(1 << Trigrams::kBits);  // A bit for each query with the trigram.
  std::vector<size_t> sizes(count);
  llvm::SmallDenseMap<llvm::StringRef, uint32_t> by_symbol;  // Likewise, for local functions.
  for (size_t i = 0; i < count; ++i) {
    const std::vector<uint32_t>& own = trigrams.Of(queries[i]);
    for (const uint32_t trigram : own) holders[trigram] |= uint32_t{1} << i;
    sizes[i] = own.size();
    if (const ProfileName parts = ProfileName::Split(queries[i]); !parts.file.empty())
      by_symbol[parts.symbol] |= uint32_t{1} << i;
  }

  std::vector<std::string_view> nearest(queries.size());
  std::vector<double> best(count, kLeastLikeness);
  for (const std::string_view candidate : candidates) {
    const std::vector<uint32_t>& own = trigrams.Of(candidate);
    std::array<uint32_t, kMaxNearestQueries> shared = {};
    for (const uint32_t trigram : own) {
      for (uint32_t bits = holders[trigram]; bits != 0; bits &= bits - 1) {
        ++shared[llvm::countr_zero(bits)];
      }
    }
    const uint32_t same_symbol =
        by_symbol.empty() ? 0 : by_symbol.lookup(ProfileName::Split(candidate).symbol);
    for (size_t i = 0; i < count; ++i) {
      const double score = Likeness(shared[i], sizes[i] + own.size()) + (same_symbol >> i & 1);
      if (score > best[i]) {
        best[i] = score;
        nearest[i] = candidate;
      }
    }
  }
  return nearest;
}

}  // namespace cxxremap::pairing
