// The suggestions of `template`, `module`, `renumber` and `signature`.

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/advise/explain/suggestion.h"
#include "remap/names/edits/signatures.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/numbered.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/rules/edit_parser.h"
#include "remap/names/rules/edits.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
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
