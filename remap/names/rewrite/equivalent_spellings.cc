#include "remap/names/rewrite/equivalent_spellings.h"

#include <array>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/term_rewriter.h"

namespace cxxremap {
namespace {

using BothWays = std::array<const DirectedRules*, 2>;
using Terms = llvm::SmallVector<const Term*, 2>;

bool AnyRuleTouches(const Term& symbol, const BothWays& both_ways) {
  bool touched = false;
  ForEachTerm(symbol, [&](const Term& term) {
    for (const DirectedRules* rules : both_ways) touched = touched || rules->MayTouch(term);
  });
  return touched;
}

// Whether a `signature`, `template` or `module` rule is about the symbol. They allow any number of
// spellings.
bool IsEdited(std::string_view symbol, const RuleSet& rules) {
  if (rules.edits() == nullptr) return false;
  Parser parser(rules.equivalences());
  const Term* term = parser.ParseWhole(symbol).term;
  return term != nullptr && rules.edits()->IsAbout(*term, parser.factory());
}

// Finds the terms that are equivalent to one: those of its parts in every combination, what a rule
// makes of any of these, and so on.
class EquivalentTerms {
 public:
  EquivalentTerms(const BothWays& both_ways, size_t limit, TermFactory& make)
      : both_ways_(both_ways), limit_(limit), make_(make) {}

  bool complete() const { return complete_; }

  // With `is_function`, the term is a function or its name, and so may be static.
  Terms Of(const Term* term, bool is_function = false) {
    complete_ &= open_.size() < kMaxNesting;
    if (term == nullptr || term->kind == Kind::kText || !complete_) return {term};
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    if (!open_.insert(term->key).second) return {term};  // A rule's side is part of its other.

    Terms found;
    const auto is_found = [&](const Term* other) {
      return llvm::any_of(found, [&](const Term* known) { return known->key == other->key; });
    };
    for (Terms pending = {term}; !pending.empty() && complete_;) {
      const Term* next = pending.pop_back_val();
      if (is_found(next)) continue;
      for (const Term* variant : WithEquivalentParts(next, is_function)) {
        if (is_found(variant)) continue;
        found.push_back(make_.AsOccurrence(variant, term->occurrence));
        for (const DirectedRules* rules : both_ways_) Apply(*rules, *variant, is_function, pending);
      }
      complete_ &= found.size() <= limit_;
    }
    open_.erase(term->key);
    return done_[term] = found;
  }

 private:
  Terms WithEquivalentParts(const Term* term, bool is_function) {
    if (term->IsLeaf()) return {term};
    const Terms lefts = Of(term->left, term->kind == Kind::kFunction ||
                                           (is_function && term->kind == Kind::kTemplated));
    const Terms rights = Of(term->right);
    complete_ &= lefts.size() * rights.size() <= limit_;
    if (!complete_) return {term};
    Terms variants;
    for (const Term* left : lefts) {
      for (const Term* right : rights) variants.push_back(make_.Pair(term->kind, left, right));
    }
    return variants;
  }

  void Apply(const DirectedRules& rules, const Term& term, bool is_function, Terms& results) {
    if (const DirectedRules::Target* target = rules.Find(term)) results.append(target->terms);
    if (term.kind == Kind::kTemplated && rules.constraints() != nullptr) complete_ = false;
    if (term.kind != Kind::kScoped) return;
    ApplyTagRules(rules, term, results);

    Levels levels;
    if (rules.EndingIn(*Unwrapped(term.right)) == nullptr) return;
    if (Dissect(&term, levels)->kind != Kind::kRoot) return;
    const DirectedRules::Target* target = rules.Find(*BarePath(levels, make_));
    if (target == nullptr || !target->is_rename) return;
    for (const Term* path : target->terms) {
      const Term* renamed = RenamedTerm(levels, *path, make_);
      complete_ &= renamed != nullptr;
      if (renamed == nullptr) return;
      results.push_back(renamed);
      if (!is_function || path->left->key == target->source->left->key) continue;
      if (const Term* other = WithOtherLinkage(*renamed, make_)) results.push_back(other);
    }
  }

  void ApplyTagRules(const DirectedRules& rules, const Term& name, Terms& results) {
    const std::string_view top_level = TopLevelName(name.left, name.right);
    complete_ &= rules.TagAdder(top_level) == nullptr;
    const auto tags = TagsOf(name.right);
    for (const Term* tag : tags) {
      const DirectedRules::TagTarget target = rules.FindTag(tag->text(), top_level);
      if (target.rule == nullptr) continue;
      // Several tags may merge or change places.
      complete_ &= !target.tag.empty() && tags.size() == 1 && name.right->kind == Kind::kTagged;
      if (!complete_) return;
      results.push_back(make_.Pair(Kind::kScoped, name.left,
                                   make_.Tagged(name.left, name.right->left, target.tag)));
    }
  }

  const BothWays both_ways_;
  const size_t limit_;
  TermFactory& make_;
  llvm::DenseMap<const Term*, Terms> done_;
  absl::flat_hash_set<Fingerprint> open_;
  bool complete_ = true;
};

void Add(Spellings& spellings, std::string name, size_t limit) {
  AddSpelling(spellings.names, std::move(name));
  if (spellings.names.size() <= limit) return;
  spellings.names.pop_back();
  spellings.complete = false;
}

}  // namespace

EquivalentSpellings::EquivalentSpellings(Rules rules)
    : rules_(std::move(rules)),
      forward_(RuleSet::Of(rules_), Direction::kOldToNew),
      backward_(RuleSet::Of(rules_), Direction::kNewToOld),
      paths_forward_(RuleSet::Of(rules_), Direction::kOldToNew),
      paths_backward_(RuleSet::Of(rules_), Direction::kNewToOld),
      numbers_backward_(RuleSet::Of(rules_), Direction::kNewToOld) {}

Spellings EquivalentSpellings::OfSymbol(std::string_view symbol, size_t limit) const {
  Spellings found = {{std::string(symbol)}};
  thread_local Parser parser;
  parser.Reset();
  const Parsed parsed = parser.Parse(symbol);
  const BothWays both_ways = {&backward_.rules(), &forward_};
  if (parsed.term == nullptr) return found;
  found.complete = !IsMangled(symbol) ||
                   (forward_.TagAdder("") == nullptr && backward_.rules().TagAdder("") == nullptr);
  const bool edited = IsEdited(symbol, RuleSet::Of(rules_));
  found.complete &= !edited;
  if (!edited && !AnyRuleTouches(*parsed.term, both_ways)) return found;

  Rewrite before = backward_.Apply(symbol);
  if (before.settled()) Add(found, std::move(before.name), limit);
  for (const bool as_gcc : {false, true}) {
    if (as_gcc && !parsed.has_dialects) break;
    const Term* term = as_gcc ? parser.ParseAsGcc(symbol).term : parsed.term;
    if (term == nullptr) break;
    parser.NumberOccurrences();
    EquivalentTerms terms(both_ways, limit, parser.factory());
    const Terms variants = terms.Of(term);
    found.complete &= terms.complete() && (as_gcc || Mangle(*term) == symbol);
    for (const Term* variant : variants) {
      if (std::optional<std::string> name = Mangle(*variant)) Add(found, *std::move(name), limit);
    }
  }
  // A rule may have put a type where only a name can be.
  parser.Reset(RuleSet::Of(rules_).equivalences());
  const Fingerprint key = KeyOf(parser.Parse(symbol).term);
  llvm::erase_if(found.names, [&](const std::string& name) {
    return name != symbol && KeyOf(parser.Parse(name).term) != key;
  });
  return found;
}

Spellings EquivalentSpellings::OfFile(std::string_view file, bool base_name, size_t limit) const {
  Spellings found = {{std::string(file)}};
  for (size_t next = 0; next < found.names.size() && !file.empty(); ++next) {
    for (const PathMover* paths : {&paths_backward_, &paths_forward_}) {
      const std::string from = found.names[next];
      PathMover::Moved moved = base_name ? paths->FileName(from) : paths->Path(from);
      Add(found, std::move(moved.text), limit);
      for (std::string& other : base_name ? std::move(moved.options) : paths->EveryMove(from)) {
        Add(found, std::move(other), limit);
      }
    }
  }
  return found;
}

Spellings EquivalentSpellings::Of(std::string_view name, size_t limit) const {
  const ProfileName parts = ProfileName::Split(name);
  const Spellings symbols =
      parts.IsFileInitializer() ? OfFile(parts.symbol, true, limit) : OfSymbol(parts.symbol, limit);
  const std::string_view uniq = Suffixes::Parse(parts.suffixes).uniq;
  const bool uniq_of_file = !uniq.empty() && UniqNumber(parts.file) == uniq;
  const Spellings files = OfFile(parts.file, parts.HasBaseNameOnly(), limit);
  Spellings found = {{std::string(name)}, symbols.complete && files.complete};
  if (!uniq.empty() && !uniq_of_file && RuleSet::Of(rules_).Has(Rule::Kind::kPath)) {
    found.complete = false;
  }

  const auto add = [&](const std::string& symbol, const std::string& file) {
    ProfileName other = parts;
    std::string suffixes(parts.suffixes);
    if (uniq_of_file) suffixes = WithNumber(suffixes, kUniqMarker, UniqNumber(file));
    if (symbol != parts.symbol && BecameExternal(parts.symbol, symbol)) {
      other.separator = '\0';
      suffixes = WithNumber(suffixes, kUniqMarker, "");
    }
    if (parts.file.empty() && symbol != parts.symbol && BecameExternal(symbol, parts.symbol)) {
      found.complete = false;
    }
    other.file = file;
    other.symbol = symbol;
    other.suffixes = suffixes;
    if (!numbers_backward_.empty()) Add(found, numbers_backward_.Apply(other.Join()).name, limit);
    Add(found, other.Join(), limit);
  };
  const std::string& likeliest_symbol = symbols.names[symbols.names.size() > 1 ? 1 : 0];
  const std::string& likeliest_file = files.names[files.names.size() > 1 ? 1 : 0];
  add(likeliest_symbol, likeliest_file);
  for (const std::string& symbol : symbols.names) {
    for (const std::string& file : files.names) {
      if (symbol != likeliest_symbol || file != likeliest_file) add(symbol, file);
    }
  }
  return found;
}

}  // namespace cxxremap
