#include "remap/advise/explain/suggestion.h"

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/names/edits/signatures.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/numbered.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rules/edits.h"
#include "remap/names/rules/operands.h"
#include "remap/names/rules/rule_parser.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

// Copies a term with keys that no rule affects, as Mangle() requires.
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

Suggestion Suggest(Rule::Kind kind, const char* keyword, const std::string& a, const std::string& b,
                   Fingerprint subject) {
  return {kind, std::string(keyword) + " " + QuoteIfNeeded(a) + " " + QuoteIfNeeded(b), subject, a,
          b};
}

std::vector<Suggestion> MangledSuggestion(Rule::Kind kind, const char* keyword, const Term& a,
                                          const Term& b) {
  PlainCopy copy;
  const Term* plain_a = copy.Of(a);
  const Term* plain_b = copy.Of(b);
  if (plain_a == nullptr || plain_b == nullptr) return {};
  const std::optional<std::string> old_side = Mangle(*plain_a, Grammar::kType);
  const std::optional<std::string> new_side = Mangle(*plain_b, Grammar::kType);
  if (!old_side || !new_side) return {};
  Suggestion suggestion = Suggest(kind, keyword, *old_side, *new_side, a.key);
  suggestion.old_spelling = CxxSpelling(*plain_a);
  suggestion.new_spelling = CxxSpelling(*plain_b);
  return {suggestion};
}

std::vector<Suggestion> RenameSuggestions(const Term* a, const Term* b) {
  std::vector<Suggestion> suggestions;
  for (; a->kind == Kind::kScoped && b->kind == Kind::kScoped; a = a->left, b = b->left) {
    const std::optional<std::string> old_name = QualifiedName(*a);
    const std::optional<std::string> new_name = QualifiedName(*b);
    const bool same_end = a->right->key == b->right->key;
    const bool spellable =
        same_end || (a->right->kind == Kind::kIdentifier && b->right->kind == Kind::kIdentifier);
    // One class may have come from the standard library or gone there, but not all of it.
    if (old_name && new_name && spellable && *old_name != "std" && *new_name != "std")
      suggestions.push_back(Suggest(Rule::Kind::kRename, "rename", *old_name, *new_name, a->key));
    if (!same_end) break;
  }
  std::reverse(suggestions.begin(), suggestions.end());
  return suggestions;
}

std::string TagText(const Term* tag) { return std::string(tag != nullptr ? tag->text() : kNoTag); }

}  // namespace

std::vector<Suggestion> SuggestionsFor(const Difference& difference, TermFactory& make) {
  const Term* a = difference.old_part;
  const Term* b = difference.new_part;
  switch (difference.sort) {
    case Difference::Sort::kName:
      return RenameSuggestions(a, b);
    case Difference::Sort::kIdentifier:
      return MangledSuggestion(Rule::Kind::kName, "name", *a, *b);
    case Difference::Sort::kTag:
      return {Suggest(Rule::Kind::kTag, "tag", TagText(a), TagText(b), KeyOf(a))};
    case Difference::Sort::kType:
      return MangledSuggestion(Rule::Kind::kType, "type", *a, *b);
    case Difference::Sort::kConstraints:
      return {{Rule::Kind::kUse, "use clang-18-mangling", kNoFingerprint,
               "one form of template parameters or constraints", "another"}};
    case Difference::Sort::kArguments:
      return TemplateSuggestions(*a, *b, make);
    case Difference::Sort::kModule:
      return {ModuleSuggestion(a, b)};
    case Difference::Sort::kNumber:
      return {RenumberSuggestion(*a, *b)};
    case Difference::Sort::kLinkage:
    case Difference::Sort::kOther:
      break;
  }
  return {};
}

std::vector<Suggestion> PathSuggestions(std::string_view old_file, std::string_view new_file,
                                        TermFactory& make) {
  std::vector<Suggestion> suggestions;
  if (std::max(old_file.size(), new_file.size()) > kMaxPathBytes) return suggestions;
  std::string a = NormalPath(old_file);
  std::string b = NormalPath(new_file);
  if ((a + b).find('"') != std::string::npos) return suggestions;  // No rule can hold a quote.
  for (std::string slash; !a.empty() && !b.empty() && suggestions.size() < kMaxScopes;
       slash = "/") {
    suggestions.push_back(
        Suggest(Rule::Kind::kPath, "path", a + slash, b + slash, make.Path(a)->key));
    const size_t same = BaseName(a).size();
    if (BaseName(a) != BaseName(b)) break;
    a.resize(a.size() - std::min(a.size(), same + 1));
    b.resize(b.size() - std::min(b.size(), same + 1));
  }
  std::reverse(suggestions.begin(), suggestions.end());
  return suggestions;
}

std::optional<std::string> EncodingRule(std::string_view old_symbol, std::string_view new_symbol) {
  std::string rule = "encoding";
  for (const std::string_view symbol : {old_symbol, new_symbol}) {
    if (symbol.empty() || symbol.substr(0, 4) == "___Z") return std::nullopt;
    rule += " " + QuoteIfNeeded(EncodingOf(symbol));
  }
  return rule;
}

bool IsReservedName(std::string_view name) {
  return name.substr(0, name.find("::")) == "std" || name.substr(0, 2) == "__";
}

std::string SpellPart(const Term* part) {
  if (part == nullptr) return "nothing";
  if (part->kind == Kind::kText) return std::string(part->text());
  PlainCopy copy;
  const Term* plain = copy.Of(*part);
  return plain != nullptr ? CxxSpelling(*plain) : "...";
}

// The suggestions of `template`, `module`, `renumber` and `signature`.

namespace {

// A symbol mentions few functions, and trying one takes a walk through all of it.
constexpr size_t kMaxFunctionsTried = 16;

// An argument as a rule can spell it, or "_".
std::string SpellArgument(const Term& argument, const Equivalences& rules) {
  Parser parser(rules);
  const Term* holder = parser.factory().Pair(
      Kind::kTemplated, parser.ParseWhole("1x", Grammar::kName).term, Unwrapped(&argument));
  const std::string spelled = llvm::StringRef(SpellPart(holder)).drop_front(2).drop_back().str();
  const std::optional<std::string> mangled = MangleArgument(spelled);
  const bool exact =
      mangled && KeyOf(PatternOf({{*mangled, false}}, parser).slots[0].value) == holder->right->key;
  return exact ? spelled : "_";
}

Items ArgumentsOf(const Term& name) {
  return name.kind == Kind::kTemplated ? ItemsOf(name.right) : Items();
}

std::string Specialisation(const std::string& name, const std::vector<std::string>& arguments) {
  return QuoteIfNeeded(arguments.empty() ? name : name + "<" + llvm::join(arguments, ",") + ">");
}

std::string ModuleName(const Term* module) {
  std::vector<std::string_view> parts;
  for (; module != nullptr; module = module->left) parts.push_back(module->right->right->text());
  return parts.empty() ? "-" : llvm::join(llvm::reverse(parts), ".");
}

}  // namespace

std::vector<Suggestion> TemplateSuggestions(const Term& before, const Term& after,
                                            TermFactory& make) {
  const Term* path = GlobalPath(before, make);
  const std::optional<std::string> name = QualifiedName(before);
  if (path == nullptr || !name || IsReservedName(*name)) return {};
  const Items olds = ArgumentsOf(before);
  const Items news = ArgumentsOf(after);

  std::vector<Suggestion> suggestions;
  for (const bool with_values : {true, false}) {
    const auto spell = [&](const Items& items) {
      std::vector<std::string> texts;
      for (const Term* item : items) {
        texts.push_back(with_values ? SpellArgument(*item, make.rules()) : "_");
      }
      return texts;
    };
    std::vector<std::string> left = spell(olds);
    std::vector<std::string> right = spell(news);
    for (size_t i = 0, next = 0, kept = 0; i < olds.size(); ++i) {
      const bool in_place = olds.size() == news.size();
      size_t j = in_place ? i : next;
      while (!in_place && j < news.size() && news[j]->key != olds[i]->key) ++j;
      if (j == news.size() || news[j]->key != olds[i]->key) continue;
      left[i] = right[j] = "T" + std::to_string(++kept);
      next = j + 1;
    }
    // Such a rule would make all its specialisations one.
    if (left == right && llvm::count(left, "_") == static_cast<ptrdiff_t>(left.size())) continue;
    const std::string rule =
        "template " + Specialisation(*name, left) + " " + Specialisation(*name, right);
    if (!suggestions.empty() && suggestions.back().rule == rule) suggestions.pop_back();
    suggestions.push_back(
        {Rule::Kind::kTemplate, rule, path->key, SpellPart(&before), SpellPart(&after)});
  }
  return suggestions;
}

Suggestion ModuleSuggestion(const Term* before, const Term* after) {
  const std::string a = ModuleName(before);
  const std::string b = ModuleName(after);
  return {Rule::Kind::kModule, "module " + a + " " + b, KeyOf(before), a, b};
}

Suggestion RenumberSuggestion(const Term& before, const Term& after) {
  const std::string name = ShortSiblingsName(before);
  const std::string a = std::to_string(NumberOf(before).value_or(0));
  const std::string b = std::to_string(NumberOf(after).value_or(0));
  return {Rule::Kind::kRenumber, "renumber " + QuoteIfNeeded(name) + " " + a + ":" + b,
          kNoFingerprint, name + " number " + a, "number " + b};
}

std::optional<Suggestion> SignatureSuggestion(const Term& old_symbol, const Term& new_symbol,
                                              TermFactory& make) {
  std::vector<const Term*> paths;
  ForEachTerm(old_symbol, [&](const Term& term) {
    if (term.kind != Kind::kFunction || paths.size() == kMaxFunctionsTried) return;
    paths.push_back(DeclaredPath(*term.left, make));
  });
  // A helper that is instantiated on a function's lambda follows that function.
  for (const Term* path : llvm::reverse(paths)) {
    const auto covered = [&](const Term& name) {
      return DeclaredPath(name, make)->key == path->key;
    };
    if (KeyWithoutSignatures(old_symbol, covered, make) !=
        KeyWithoutSignatures(new_symbol, covered, make)) {
      continue;
    }
    // A conversion operator has no name but its class's.
    std::optional<std::string> name = QualifiedName(*path);
    if (!name && !path->IsLeaf()) name = QualifiedName(*(path = path->left));
    if (!name) return std::nullopt;
    return Suggestion{Rule::Kind::kSignature, "signature " + QuoteIfNeeded(*name), path->key, *name,
                      *name};
  }
  return std::nullopt;
}

}  // namespace cxxremap
