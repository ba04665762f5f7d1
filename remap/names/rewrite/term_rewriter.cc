#include "remap/names/rewrite/term_rewriter.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/limits.h"

namespace cxxremap {
namespace {

// Whether a type is `const` on `const` or & on &, which a compiler would have merged.
bool Collapses(const Term& type) {
  const auto adds = [](const Term* term, std::string_view letters) {
    return term != nullptr && term->kind == Kind::kType && term->left->kind == Kind::kText &&
           term->left->text().find_first_not_of(letters) == std::string_view::npos;
  };
  return (adds(&type, "rVK") && adds(type.right, "rVK")) ||
         (adds(&type, "RO") && adds(type.right, "RO"));
}

bool IsGlobal(const Term* name) {
  if (name->kind == Kind::kTemplated) name = name->left;
  return name->kind == Kind::kScoped && name->left->kind == Kind::kRoot;
}

// Whether a compiler would have changed more about `before` than the rules did to make `after`.
bool IsDoubtful(const Term& before, const Term& after) {
  // A `const` method that leaves its class takes the object as a parameter instead.
  if (after.kind == Kind::kMethod) return IsGlobal(after.left);
  if (after.kind != Kind::kLocal) return Collapses(after) && !Collapses(before);
  // A C function that gains a scope gains its parameters too.
  const Term& was = *before.left->left;
  const Term& is = *after.left->left;
  return was.kind == Kind::kEntity && is.kind == Kind::kEntity && IsGlobal(was.left) &&
         !IsGlobal(is.left);
}

class TermRewriter {
 public:
  TermRewriter(const DirectedRules& rules, TermFactory& make) : rules_(rules), make_(make) {}

  RewrittenTerm Run(const Term& root) {
    root_ = &root;
    const Term* term = Visit(&root);
    if (!too_deep_ && result_.unsettled == nullptr) result_.term = term;
    return result_;
  }

 private:
  const Term* Visit(const Term* term) {
    if (term == nullptr || term->kind == Kind::kText || too_deep_) return term;
    if (term->IsLeaf()) {
      // An identifier in an expression is as the source spells it, out of any scope.
      if (term->kind == Kind::kIdentifier) Blame(rules_.EndingIn(*term));
      return Replaced(term, rules_.Find(*term));
    }
    if (term->MayBeShared()) {
      if (const auto known = done_.find(term); known != done_.end()) return known->second;
    }
    too_deep_ |= ++depth_ > kMaxWalkDepth;
    const Term* result = make_.AsTwin(VisitPair(term), term->twin);
    --depth_;
    if (term->MayBeShared()) done_[term] = result;
    return result;
  }

  const Term* VisitPair(const Term* term) {
    if (term->kind == Kind::kTemplated) Blame(rules_.constraints());
    if (const DirectedRules::Target* target = rules_.Find(*term)) return Replaced(term, target);
    if (term->kind == Kind::kScoped) return VisitScoped(term);
    if (term->kind == Kind::kUnresolved) CheckQualifiers(term->left);
    const Term* left = Visit(term->left);
    const Term* result = Rebuilt(term, left, Visit(term->right));
    if (result != term && IsDoubtful(*term, *result)) Blame(result_.applied);
    return result;
  }

  const Term* VisitScoped(const Term* term) {
    const Term& bare = *Unwrapped(term->right);
    if (term->left->kind == Kind::kRoot && bare.IsLeaf()) Blame(rules_.TagAdder(bare.text()));
    if (const Rule* ending = rules_.EndingIn(bare)) {
      if (const Term* renamed = VisitRenamed(term, ending)) return renamed;
    }
    const Term* scope = Visit(term->left);
    return Rebuilt(term, scope, Unqualified(term->left, term->right, nullptr));
  }

  // Applies `rename` to a name that has tags, linkage or template arguments. Null if none applies.
  CXXREMAP_NEVER_INLINE const Term* VisitRenamed(const Term* term, const Rule* ending) {
    Levels olds;
    const Term* root = Dissect(term, olds);
    if (root->kind != Kind::kRoot) {
      if (root->kind == Kind::kType || root->kind == Kind::kJoin) Blame(ending);  // T::fill
      return nullptr;
    }
    const DirectedRules::Target* target = rules_.Find(*BarePath(olds, make_));
    if (target == nullptr || !target->is_rename) return nullptr;
    if (Replaced(term, target) == term) return term;

    Levels news;
    const Term* name = Dissect(target->term, news);
    const llvm::SmallVector<const Level*, 8> sources = Align(olds, news, target->rule);
    bool anonymous = false;
    for (size_t i = 0; i < news.size(); ++i) {
      const Term* part = news[i].scoped->right;
      const Level* source = sources[i];
      if (source != nullptr) part = Unqualified(source->scoped->left, source->scoped->right, part);
      // clang does not mark as static what is in an anonymous namespace.
      if (anonymous && part->kind == Kind::kInternal) part = part->left;
      anonymous |= part->kind == Kind::kIdentifier && IsAnonymousNamespace(part->text());
      name = make_.Pair(Kind::kScoped, name, part);
      if (source != nullptr && source->templated != nullptr) {
        name = make_.Pair(Kind::kTemplated, name, Visit(source->templated->right));
      }
    }
    return name;
  }

  // For each new level, the old one whose tags and arguments it takes, if any.
  llvm::SmallVector<const Level*, 8> Align(const Levels& olds, const Levels& news,
                                           const Rule* rule) {
    llvm::SmallVector<const Level*, 8> sources(news.size());
    sources.back() = &olds.back();
    size_t common = 0;
    for (; common + 1 < std::min(olds.size(), news.size()); ++common) {
      if (olds[common].bare()->key != news[common].scoped->right->key) break;
      sources[common] = &olds[common];
    }
    for (size_t i = common; i + 1 < olds.size(); ++i) {
      if (olds[i].IsPlain()) continue;
      const size_t from_end = olds.size() - i;
      const bool fits = news.size() >= common + from_end;
      const bool is_parent =
          fits && from_end == 2 &&
          (news.size() > olds.size() || news[news.size() - 2].bare()->key == olds[i].bare()->key);
      if (is_parent || olds.size() == news.size()) {
        sources[news.size() - from_end] = &olds[i];
      } else {
        Blame(rule);
      }
    }
    return sources;
  }

  // An unqualified name with its tags rewritten, and `core`, if given, in place of its identifier.
  const Term* Unqualified(const Term* scope, const Term* name, const Term* core) {
    if (core == nullptr) {
      if (const DirectedRules::Target* target = rules_.Find(*name)) return Replaced(name, target);
    }
    if (!name->IsWrapper()) return core != nullptr ? core : name->IsLeaf() ? name : Visit(name);
    if (name->kind == Kind::kTagged) return Retagged(scope, name, core);
    const Term* inner = Unqualified(scope, name->left, core);
    return Rebuilt(name, inner, Visit(name->right));
  }

  CXXREMAP_NEVER_INLINE const Term* Retagged(const Term* scope, const Term* name,
                                             const Term* core) {
    llvm::SmallVector<std::string_view, 4> tags;
    const std::string_view top_level = TopLevelName(scope, name);
    for (; name->kind == Kind::kTagged; name = name->left) {
      const DirectedRules::TagTarget target = rules_.FindTag(name->right->text(), top_level);
      if (target.tag.empty()) Blame(target.rule);
      if (target.rule != nullptr) result_.applied = target.rule;
      // A function leaves out a tag that one of its parameters has, so merging two may drop one.
      if (target.tag != name->right->text() && HadTag(target.tag)) Blame(target.rule);
      if (target.tag != kNoTag) tags.push_back(target.tag);
    }
    name = Unqualified(scope, name, core);
    for (; name->kind == Kind::kTagged; name = name->left) tags.push_back(name->right->text());
    llvm::sort(tags);
    tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
    for (const std::string_view tag : tags) name = make_.Tagged(scope, name, tag);
    return name;
  }

  // Dependent qualifiers are as the source spells them: perhaps relative to some scope, and perhaps
  // without an inline namespace.
  CXXREMAP_NEVER_INLINE void CheckQualifiers(const Term* qualifiers) {
    Levels levels;
    Dissect(qualifiers, levels);
    for (size_t i = 0; i < levels.size(); ++i) {
      const DirectedRules::Target* target =
          rules_.Find(*BarePath(llvm::ArrayRef(levels).take_front(i + 1), make_));
      if (target == nullptr || target->extends) Blame(rules_.EndingIn(*levels[i].scoped->right));
    }
  }

  // Whether the symbol has this tag, and keeps it.
  bool HadTag(std::string_view tag) {
    if (tags_.empty()) {
      ForEachTerm(*root_, [this](const Term& term) {
        if (term.kind == Kind::kTag) tags_.insert(term.text());
      });
    }
    return tags_.count(tag) > 0 && rules_.FindTag(tag, "").tag == tag;
  }

  const Term* Replaced(const Term* term, const DirectedRules::Target* target) {
    if (target == nullptr) return term;
    if (target->term == nullptr) {
      Blame(target->rule);
      return term;
    }
    result_.applied = target->rule;
    return target->term;
  }

  const Term* Rebuilt(const Term* term, const Term* left, const Term* right) {
    return left == term->left && right == term->right ? term : make_.Pair(term->kind, left, right);
  }

  void Blame(const Rule* rule) {
    if (result_.unsettled == nullptr) result_.unsettled = rule;
  }

  const DirectedRules& rules_;
  TermFactory& make_;
  llvm::SmallDenseMap<const Term*, const Term*, 64> done_;
  const Term* root_ = nullptr;
  std::set<std::string_view> tags_;
  RewrittenTerm result_;
  int depth_ = 0;
  bool too_deep_ = false;
};

}  // namespace

RewrittenTerm RewriteTerm(const Term& term, const DirectedRules& rules, TermFactory& make) {
  return TermRewriter(rules, make).Run(term);
}

}  // namespace cxxremap
