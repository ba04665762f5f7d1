#include "remap/advise/explain/explanation.h"

#include <optional>
#include <vector>

#include "cxxremap/index.h"
#include "remap/advise/explain/bridge.h"
#include "remap/advise/explain/rule_tracer.h"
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

std::string Sides(std::string_view a, std::string_view b) {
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
    case Difference::Sort::kOther:
      break;
  }
  return "their mangling";
}

std::string WhySymbolsDiffer(const Difference& first, const ProfileName& a, const ProfileName& b) {
  const std::string what = WhatDiffers(first.sort);
  const std::vector<Bridge> bridges = Bridges(first);
  if (first.sort == Difference::Sort::kConstraints) return Differ(what, bridges[0].rule);
  if (!bridges.empty()) {
    return Differ(what + ": " + Sides(bridges[0].old_spelling, bridges[0].new_spelling),
                  bridges[0].rule);
  }
  std::string detail = first.sort == Difference::Sort::kLinkage
                           ? "only one " + Quoted(SpellPart(first.old_part)) + " is static"
                           : Sides(SpellPart(first.old_part), SpellPart(first.new_part));
  // Qualifiers, and the variants of a constructor, do not show in a part's spelling.
  if (SpellPart(first.old_part) == SpellPart(first.new_part) &&
      first.sort != Difference::Sort::kLinkage)
    detail = Sides(a.symbol, b.symbol);
  return Differ(what + ": " + detail, WholeSymbolBridge(a.symbol, b.symbol));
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
    if (!differences.empty()) return WhySymbolsDiffer(differences[0], a, b);
  }
  if (Suffixes::Parse(a.suffixes).identity != Suffixes::Parse(b.suffixes).identity) {
    return Differ("their suffixes: " + Sides(a.suffixes, b.suffixes), std::nullopt);
  }
  const auto file_of = [](const ProfileName& name) {
    return name.file.empty() && name.IsFileInitializer()
               ? name.symbol.substr(kFileInitializer.size())
               : name.file;
  };
  const std::vector<Bridge> bridges = PathBridges(file_of(a), file_of(b), parser.factory());
  return Differ("their files: " + Sides(file_of(a), file_of(b)),
                bridges.empty() ? std::nullopt : std::optional(bridges[0].rule));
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
