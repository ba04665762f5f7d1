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
#include "remap/names/itanium/parser.h"

namespace cxxremap {
namespace {

// For each new level, the old one whose tags and arguments it takes, if any. Empty if unknown.
llvm::SmallVector<const Level*, 8> Align(const Levels& olds, const Levels& news) {
  llvm::SmallVector<const Level*, 8> sources(news.size());
  sources.back() = &olds.back();
  size_t common = 0;
  for (; common + 1 < std::min(olds.size(), news.size()); ++common) {
    if (olds[common].bare()->key != news[common].bare()->key) break;
    sources[common] = &olds[common];
  }
  for (size_t i = common; i + 1 < olds.size(); ++i) {
    if (olds[i].IsPlain()) continue;
    const size_t from_end = olds.size() - i;
    const bool fits = news.size() >= common + from_end;
    const bool is_parent =
        fits && from_end == 2 &&
        (news.size() > olds.size() || news[news.size() - 2].bare()->key == olds[i].bare()->key);
    if (!is_parent && olds.size() != news.size()) return {};
    sources[news.size() - from_end] = &olds[i];
  }
  return sources;
}

// clang does not mark as static what is in an anonymous namespace.
bool HidesLinkage(const Level& level) {
  return level.bare()->kind == Kind::kIdentifier && IsAnonymousNamespace(level.bare()->text());
}

}  // namespace

const Term* RenamedTerm(const Levels& olds, const Term& path, TermFactory& make) {
  Levels news;
  const Term* name = Dissect(&path, news);
  if (news.empty()) return nullptr;
  const llvm::SmallVector<const Level*, 8> sources = Align(olds, news);
  if (sources.empty()) return nullptr;
  bool anonymous = false;
  for (const auto [level, source] : llvm::zip(news, sources)) {
    const Term* part = level.scoped->right;
    if (source != nullptr) part = WithWrappersOf(source->scoped->right, part, make);
    if (anonymous && part->kind == Kind::kInternal) part = part->left;
    anonymous |= HidesLinkage(level);
    name = make.Pair(Kind::kScoped, name, part);
    if (source != nullptr && source->templated != nullptr) {
      name = make.Pair(Kind::kTemplated, name, source->templated->right);
    }
  }
  return name;
}

const Term* WithOtherLinkage(const Term& name, TermFactory& make) {
  const Term* own = name.right;
  if (own->kind == Kind::kInternal) return make.Pair(Kind::kScoped, name.left, own->left);
  Levels scopes;
  Dissect(name.left, scopes);
  const auto is_namespace = [](const Level& level) {
    return level.IsPlain() && !HidesLinkage(level);
  };
  if (!llvm::all_of(scopes, is_namespace)) return nullptr;
  return make.Pair(Kind::kScoped, name.left,
                   make.Pair(Kind::kInternal, own, make.stock().internal));
}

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

bool IsDependent(const Term* scope) {
  Levels levels;
  return Dissect(scope, levels)->kind == Kind::kType;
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

// A function's name without its template arguments. Null for any other symbol.
const Term* FunctionName(const Term& symbol) {
  const Term* term = Unwrapped(&symbol);
  if (term->kind != Kind::kFunction) return nullptr;
  return term->left->kind == Kind::kTemplated ? term->left->left : term->left;
}

class TermRewriter {
 public:
  TermRewriter(const DirectedRules& rules, Choices& choices, TermFactory& make)
      : rules_(rules), choices_(choices), make_(make) {}

  RewrittenTerm Run(const Term& root) {
    root_ = &root;
    const Term* term = Visit(&root);
    if (!too_deep_ && result_.unsettled == nullptr) result_.term = term;
    return result_;
  }

 private:
  using Target = DirectedRules::Target;

  const Term* Visit(const Term* term) {
    if (term == nullptr || term->kind == Kind::kText || too_deep_) return term;
    if (term->IsLeaf()) {
      const Target* target = rules_.Find(*term);
      if (target != nullptr) return Replacement(*target);
      return term->kind == Kind::kIdentifier ? DependentName(term) : term;
    }
    if (term->MayBeShared()) {
      if (const auto known = done_.find(term); known != done_.end()) return known->second;
    }
    too_deep_ |= ++depth_ > kMaxWalkDepth;
    const Term* result = term->kind == Kind::kScoped ? VisitScoped(term) : VisitPair(term);
    result = make_.AsOccurrence(result, term->occurrence);
    --depth_;
    if (term->MayBeShared()) done_[term] = result;
    return result;
  }

  const Term* VisitPair(const Term* term) {
    if (term->kind == Kind::kTemplated) GiveUp(rules_.constraints());
    if (const Target* target = rules_.Find(*term)) return Replacement(*target);
    if (term->kind == Kind::kUnresolved) return Rebuilt(term, Qualifiers(term->left), nullptr);
    const Term* outer = function_;
    if (term->kind == Kind::kFunction) function_ = term;
    const Term* left = Visit(term->left);
    const Term* result = Rebuilt(term, left, Visit(term->right));
    function_ = outer;
    if (result == term) return term;
    if (IsDoubtful(*term, *result)) GiveUp(result_.applied);
    const Target* further = rules_.FindRewritten(*result);
    return further != nullptr ? Replacement(*further) : result;
  }

  const Term* VisitScoped(const Term* term) {
    const Target* target = rules_.Find(*term);
    if (target != nullptr && !target->is_rename) return Replacement(*target);
    const Term* bare = Unwrapped(term->right);
    if (term->left->kind == Kind::kRoot && bare->IsLeaf()) GiveUp(rules_.TagAdder(bare->text()));
    const Term* renamed = rules_.EndingIn(*bare) != nullptr ? Renamed(term, term) : nullptr;
    return renamed != nullptr ? renamed : InScope(term, Visit(term->left));
  }

  // A name that no rule is about as it stands, given what became of its scope.
  CXXREMAP_NEVER_INLINE const Term* InScope(const Term* term, const Term* scope) {
    const Term* bare = Unwrapped(term->right);
    const bool may_be_renamed = rules_.EndingIn(*bare) != nullptr;
    const bool dependent = may_be_renamed && IsDependent(scope);  // T::fill
    const Term* result =
        Rebuilt(term, scope,
                Unqualified(term->left, term->right, dependent ? DependentName(bare) : nullptr));
    if (scope == term->left) return result;
    if (const Term* renamed = may_be_renamed ? Renamed(term, result) : nullptr) return renamed;
    const Target* further = rules_.FindRewritten(*result);
    return further != nullptr ? Replacement(*further) : result;
  }

  // Applies the `rename` whose left side is `spelled`, which is the term, or the term with its
  // scope rewritten. Null if there is none.
  CXXREMAP_NEVER_INLINE const Term* Renamed(const Term* term, const Term* spelled) {
    Levels levels;
    if (Dissect(spelled, levels)->kind != Kind::kRoot) return nullptr;
    const Term& old_path = *BarePath(levels, make_);
    const Target* target = spelled == term ? rules_.Find(old_path) : rules_.FindRewritten(old_path);
    if (target == nullptr || !target->is_rename) return nullptr;
    if (spelled == term) levels = WithDecorationsRewritten(levels);
    const Term& new_path = *Replacement(*target);
    const Term* renamed = RenamedTerm(levels, new_path, make_);
    if (renamed == nullptr) {
      GiveUp(target->rule);
      return term;
    }
    const bool moves =
        term == FunctionName(*root_) && KeyOf(new_path.left) != KeyOf(PathOfScope(*term));
    const Term* other = moves ? WithOtherLinkage(*renamed, make_) : nullptr;
    return other != nullptr && choices_.Pick(root_->key, 2, nullptr) == 1 ? other : renamed;
  }

  // Where the name's neighbours go.
  const Term* PathOfScope(const Term& name) {
    Choices first;
    const Term* scope = TermRewriter(rules_, first, make_).Run(*name.left).term;
    Levels levels;
    if (scope != nullptr) Dissect(scope, levels);
    return BarePath(levels, make_);
  }

  Levels WithDecorationsRewritten(Levels levels) {
    for (Level& level : levels) {
      const Term* scoped = level.scoped;
      level.scoped =
          Rebuilt(scoped, scoped->left, Unqualified(scoped->left, scoped->right, level.bare()));
      if (level.templated == nullptr) continue;
      level.templated = Rebuilt(level.templated, scoped, Visit(level.templated->right));
    }
    return levels;
  }

  // An unqualified name with its tags rewritten, and `core`, if given, in place of its identifier.
  const Term* Unqualified(const Term* scope, const Term* name, const Term* core) {
    if (core == nullptr) {
      if (const Target* target = rules_.Find(*name)) return Replacement(*target);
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
      if (target.tag.empty()) GiveUp(target.rule);
      if (target.rule != nullptr) result_.applied = target.rule;
      // A function leaves out a tag that one of its parameters has, so merging two may drop one.
      if (target.tag != name->right->text() && HadTag(target.tag)) GiveUp(target.rule);
      if (target.tag != kNoTag) tags.push_back(target.tag);
    }
    name = Unqualified(scope, name, core);
    for (; name->kind == Kind::kTagged; name = name->left) tags.push_back(name->right->text());
    llvm::sort(tags);
    tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
    for (const std::string_view tag : tags) name = make_.Tagged(scope, name, tag);
    return name;
  }

  // An identifier in a dependent name, such as `fill` in `decltype(x.fill())`, may or may not be
  // the one that a rule renames.
  const Term* DependentName(const Term* identifier) {
    const DirectedRules::Ending* ending = rules_.EndingIn(*identifier);
    if (ending == nullptr) return identifier;
    const size_t pick = choices_.Pick(Mix(Kind::kUnresolved, identifier->key, kNoFingerprint),
                                      ending->identifiers.size() + 1, ending->rule);
    if (pick == 0) return identifier;
    result_.applied = ending->rule;
    return ending->identifiers[pick - 1];
  }

  // Dependent qualifiers are as the source spells them: perhaps relative to the function's scope,
  // and perhaps without an inline namespace.
  CXXREMAP_NEVER_INLINE const Term* Qualifiers(const Term* qualifiers) {
    Levels levels;
    const Term* name = Dissect(qualifiers, levels);
    const Target* target = nullptr;
    for (size_t size = levels.size(); name->kind == Kind::kRoot && size > 0; --size) {
      target = rules_.Find(*BarePath(llvm::ArrayRef(levels).take_front(size), make_));
      if (target != nullptr) break;
    }
    if (target != nullptr) {
      const bool open = MayBeRelative(levels[0]) || IsInside(target->terms[0], *target->source);
      if (!open || choices_.Pick(Mix(Kind::kUnresolved, kNoFingerprint, target->source->key), 2,
                                 target->rule) == 0) {
        return Visit(qualifiers);
      }
    }
    name = Visit(name);
    for (const Level& level : levels) {
      name = make_.Pair(Kind::kScoped, name, Visit(level.scoped->right));
      if (level.templated == nullptr) continue;
      name = make_.Pair(Kind::kTemplated, name, Visit(level.templated->right));
    }
    return name;
  }

  // `lib::` could be `app::lib::` in a function of `app`, but hardly in one of `lib` itself.
  bool MayBeRelative(const Level& first) const {
    Levels scopes;
    if (function_ == nullptr || Dissect(function_->left, scopes)->kind != Kind::kRoot) return true;
    return scopes.size() > 1 && scopes[0].bare()->key != first.bare()->key;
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

  const Term* Replacement(const Target& target) {
    if (target.of_preset()) {
      GiveUp(target.rule);
      return target.source;
    }
    result_.applied = target.rule;
    return target.terms[choices_.Pick(target.source->key, target.terms.size(), target.rule)];
  }

  const Term* Rebuilt(const Term* term, const Term* left, const Term* right) {
    return left == term->left && right == term->right ? term : make_.Pair(term->kind, left, right);
  }

  void GiveUp(const Rule* rule) {
    if (result_.unsettled == nullptr) result_.unsettled = rule;
  }

  const DirectedRules& rules_;
  Choices& choices_;
  TermFactory& make_;
  llvm::SmallDenseMap<const Term*, const Term*, 64> done_;
  const Term* root_ = nullptr;
  const Term* function_ = nullptr;  // The innermost that is being visited.
  std::set<std::string_view> tags_;
  RewrittenTerm result_;
  int depth_ = 0;
  bool too_deep_ = false;
};

}  // namespace

RewrittenTerm RewriteTerm(const Term& term, const DirectedRules& rules, Choices& choices,
                          TermFactory& make) {
  return TermRewriter(rules, choices, make).Run(term);
}

}  // namespace cxxremap
