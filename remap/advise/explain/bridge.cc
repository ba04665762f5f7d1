#include "remap/advise/explain/bridge.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

// Makes a term again under no rules, as mangling needs.
class PlainCopy {
 public:
  // Null if it is too deep.
  const Term* Of(const Term& term) {
    const Term* copy = Copy(&term, 0);
    return too_deep_ ? nullptr : copy;
  }

 private:
  const Term* Copy(const Term* term, int depth) {
    too_deep_ |= depth > kMaxWalkDepth;
    if (term == nullptr || too_deep_) return term;
    if (term->IsLeaf()) return make_.Leaf(term->kind, term->text());
    if (const auto known = copies_.find(term); known != copies_.end()) return known->second;
    const Term* left = Copy(term->left, depth + 1);
    const Term* copy = term->kind == Kind::kTagged
                           ? make_.Tagged(make_.stock().root, left, term->right->text())
                           : make_.Pair(term->kind, left, Copy(term->right, depth + 1));
    return copies_[term] = copy;
  }

  TermFactory make_{Equivalences::None()};
  llvm::DenseMap<const Term*, const Term*> copies_;
  bool too_deep_ = false;
};

Bridge MakeBridge(const char* keyword, const std::string& a, const std::string& b,
                  Fingerprint subject) {
  return {std::string(keyword) + " " + QuoteIfNeeded(a) + " " + QuoteIfNeeded(b), subject, a, b};
}

std::vector<Bridge> MangledBridge(const char* keyword, const Term& a, const Term& b) {
  PlainCopy copy;
  const Term* plain_a = copy.Of(a);
  const Term* plain_b = copy.Of(b);
  if (plain_a == nullptr || plain_b == nullptr) return {};
  const std::optional<std::string> old_side = Mangle(*plain_a, Grammar::kType);
  const std::optional<std::string> new_side = Mangle(*plain_b, Grammar::kType);
  if (!old_side || !new_side) return {};
  Bridge bridge = MakeBridge(keyword, *old_side, *new_side, a.key);
  bridge.old_spelling = CxxSpelling(*plain_a);
  bridge.new_spelling = CxxSpelling(*plain_b);
  return {bridge};
}

std::vector<Bridge> NameBridges(const Term* a, const Term* b) {
  std::vector<Bridge> bridges;
  for (; a->kind == Kind::kScoped && b->kind == Kind::kScoped; a = a->left, b = b->left) {
    const std::optional<std::string> old_name = QualifiedName(*a);
    const std::optional<std::string> new_name = QualifiedName(*b);
    const bool same_end = a->right->key == b->right->key;
    const bool spellable =
        same_end || (a->right->kind == Kind::kIdentifier && b->right->kind == Kind::kIdentifier);
    if (old_name && new_name && spellable)
      bridges.push_back(MakeBridge("rename", *old_name, *new_name, a->key));
    if (!same_end) break;
  }
  std::reverse(bridges.begin(), bridges.end());
  return bridges;
}

std::string TagText(const Term* tag) { return std::string(tag != nullptr ? tag->text() : kNoTag); }

}  // namespace

std::vector<Bridge> Bridges(const Difference& difference) {
  const Term* a = difference.old_part;
  const Term* b = difference.new_part;
  switch (difference.sort) {
    case Difference::Sort::kName:
      return NameBridges(a, b);
    case Difference::Sort::kIdentifier:
      return MangledBridge("name", *a, *b);
    case Difference::Sort::kTag:
      return {MakeBridge("tag", TagText(a), TagText(b), KeyOf(a))};
    case Difference::Sort::kType:
      return MangledBridge("type", *a, *b);
    case Difference::Sort::kConstraints:
      return {{"use clang-18-mangling", kNoFingerprint,
               "one form of template parameters or constraints", "another"}};
    case Difference::Sort::kLinkage:
    case Difference::Sort::kOther:
      break;
  }
  return {};
}

std::vector<Bridge> PathBridges(std::string_view old_file, std::string_view new_file,
                                TermFactory& make) {
  std::vector<Bridge> bridges;
  if (std::max(old_file.size(), new_file.size()) > kMaxPathBytes) return bridges;
  std::string a = NormalPath(old_file);
  std::string b = NormalPath(new_file);
  if ((a + b).find('"') != std::string::npos) return bridges;  // No rule can hold a quote.
  for (std::string slash; !a.empty() && !b.empty() && bridges.size() < kMaxScopes; slash = "/") {
    bridges.push_back(MakeBridge("path", a + slash, b + slash, make.Path(a)->key));
    const size_t same = BaseName(a).size();
    if (BaseName(a) != BaseName(b)) break;
    a.resize(a.size() - std::min(a.size(), same + 1));
    b.resize(b.size() - std::min(b.size(), same + 1));
  }
  std::reverse(bridges.begin(), bridges.end());
  return bridges;
}

std::optional<std::string> WholeSymbolBridge(std::string_view old_symbol,
                                             std::string_view new_symbol) {
  std::string rule = "encoding";
  for (const std::string_view symbol : {old_symbol, new_symbol}) {
    if (symbol.empty() || symbol.substr(0, 4) == "___Z") return std::nullopt;
    const std::string encoding = IsMangled(symbol) ? std::string(symbol.substr(2))
                                                   : std::to_string(symbol.size()).append(symbol);
    rule += " " + QuoteIfNeeded(encoding);
  }
  return rule;
}

std::string SpellPart(const Term* part) {
  if (part == nullptr) return "nothing";
  if (part->kind == Kind::kText) return std::string(part->text());
  PlainCopy copy;
  const Term* plain = copy.Of(*part);
  return plain != nullptr ? CxxSpelling(*plain) : "...";
}

}  // namespace cxxremap
