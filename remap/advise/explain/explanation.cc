#include "remap/advise/explain/explanation.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "cxxremap/index.h"
#include "remap/advise/explain/rule_tracer.h"
#include "remap/advise/explain/suggestion.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

std::string WhyEqual(const Rules& rules, std::string_view old_name, std::string_view new_name) {
  if (old_name == new_name) return "They are the same name.\n";
  const std::vector<const Rule*> used = RuleTracer(rules).RulesBetween(old_name, new_name);
  if (used.empty()) {
    return "They are equal without a rule, as long as no other name on either side has that "
           "symbol.\n";
  }
  std::string text =
      used.size() == 1 ? "They are equal by this rule:\n" : "They are equal by these rules:\n";
  for (const Rule* rule : used) {
    text += "  " + rule->Describe();
    if (rule->used_by != nullptr) text += "  (used at " + rule->used_by->Location() + ")";
    text += '\n';
  }
  return text;
}

std::string Differ(const std::string& where, const std::optional<std::string>& rule) {
  return "They first differ in " + where + ".\n" +
         (rule ? "This rule would bridge that:\n  " + *rule + "\n" : "No rule can bridge that.\n");
}

std::string Against(std::string_view a, std::string_view b) {
  const auto side = [](std::string_view text) { return text.empty() ? "nothing" : Quoted(text); };
  return side(a) + " against " + side(b);
}

std::string WhatDiffers(Difference::Sort sort) {
  switch (sort) {
    case Difference::Sort::kName:
    case Difference::Sort::kIdentifier:
      return "a name";
    case Difference::Sort::kTag:
      return "an ABI tag";
    case Difference::Sort::kType:
      return "a type";
    case Difference::Sort::kLinkage:
      return "linkage";
    case Difference::Sort::kConstraints:
      return "how template parameters or constraints are mangled";
    case Difference::Sort::kArguments:
      return "template arguments";
    case Difference::Sort::kModule:
      return "their modules";
    case Difference::Sort::kNumber:
      return "a number that the compiler gave";
    case Difference::Sort::kOther:
      break;
  }
  return "their mangling";
}

bool Mentions(const Term& symbol, Fingerprint key) {
  bool found = false;
  ForEachTerm(symbol, [&](const Term& term) { found |= term.key == key; });
  return found;
}

// The most general suggestion that renames something which the new name no longer mentions. If
// there is none, the narrowest.
const Suggestion& Likeliest(const std::vector<Suggestion>& suggestions, const Term& new_symbol) {
  if (suggestions[0].kind != Rule::Kind::kRename) return suggestions[0];
  return *std::find_if(suggestions.begin(), suggestions.end() - 1, [&](const Suggestion& each) {
    return each.new_spelling.rfind(each.old_spelling + "::", 0) == 0 ||
           !Mentions(new_symbol, each.subject);
  });
}

struct Symbol {
  std::string_view text;
  const Term* term;
};

std::string WhySymbolsDiffer(const Difference& first, Symbol a, Symbol b, TermFactory& make) {
  std::string where = WhatDiffers(first.sort);
  const std::vector<Suggestion> suggestions = SuggestionsFor(first, make);
  if (first.sort == Difference::Sort::kConstraints) return Differ(where, suggestions[0].rule);
  std::optional<std::string> rule = EncodingRule(a.text, b.text);
  if (!suggestions.empty()) {
    const Suggestion& likeliest = Likeliest(suggestions, *b.term);
    where += ": " + Against(likeliest.old_spelling, likeliest.new_spelling);
    if (likeliest.kind != Rule::Kind::kType) return Differ(where, likeliest.rule);
    rule = likeliest.rule;
  } else if (first.sort == Difference::Sort::kLinkage) {
    where += ": only one " + Quoted(SpellPart(first.old_part)) + " is static";
  } else {
    // Qualifiers, and the variants of a constructor, do not show in a part's spelling.
    const bool shows = SpellPart(first.old_part) != SpellPart(first.new_part);
    where += ": " + (shows ? Against(SpellPart(first.old_part), SpellPart(first.new_part))
                           : Against(a.text, b.text));
  }
  const std::optional<Suggestion> signature = SignatureSuggestion(*a.term, *b.term, make);
  if (!signature || !rule) return Differ(where, rule);
  return Differ(where, signature->rule) +
         (suggestions.empty()
              ? "So would this one, which is about these two symbols alone:\n  "
              : "So would this one, if that type changed throughout the program:\n  ") +
         *rule + "\n";
}

std::string WhyDifferent(const Rules& rules, const ProfileName& a, const ProfileName& b) {
  Parser parser(RuleSet::Of(rules).equivalences());
  const Parsed old_symbol = parser.Parse(a.symbol);
  const Parsed new_symbol = parser.Parse(b.symbol);
  if (a.symbol != b.symbol && !(a.IsFileInitializer() && b.IsFileInitializer())) {
    for (const Parsed* parsed : {&old_symbol, &new_symbol}) {
      if (parsed->term != nullptr) continue;
      return std::string(parsed == &old_symbol ? "The old" : "The new") + " name " +
             (parsed->status == Parsed::Status::kTooComplex ? "is too complex" : "does not parse") +
             ", so it matches only itself.\n";
    }
    const auto differences = Differences(*old_symbol.term, *new_symbol.term, parser.factory());
    if (!differences.empty()) {
      return WhySymbolsDiffer(differences[0], {a.symbol, old_symbol.term},
                              {b.symbol, new_symbol.term}, parser.factory());
    }
  }
  if (Suffixes::Parse(a.suffixes).identity != Suffixes::Parse(b.suffixes).identity) {
    return Differ("their suffixes: " + Against(a.suffixes, b.suffixes), std::nullopt);
  }
  const auto file_of = [](const ProfileName& name) {
    return name.file.empty() && name.IsFileInitializer()
               ? name.symbol.substr(kFileInitializer.size())
               : name.file;
  };
  const std::vector<Suggestion> suggestions =
      PathSuggestions(file_of(a), file_of(b), parser.factory());
  return Differ("their files: " + Against(file_of(a), file_of(b)),
                suggestions.empty() ? std::nullopt : std::optional(suggestions[0].rule));
}

}  // namespace

Explanation Explain(const Rules& rules, std::string_view old_name, std::string_view new_name) {
  const bool equal = Index(rules, {new_name}).Find(old_name).found();
  return {equal, "old: " + CxxSpelling(old_name) + "\nnew: " + CxxSpelling(new_name) + "\n" +
                     (equal ? WhyEqual(rules, old_name, new_name)
                            : WhyDifferent(rules, ProfileName::Split(old_name),
                                           ProfileName::Split(new_name)))};
}

}  // namespace cxxremap
