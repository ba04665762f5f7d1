// Any text is either refused with its file and line, or gives rules under which the two sides of
// each are equivalent, whatever their order.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "remap/advise/explain/rule_usage.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/rule_set.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using cxxremap::Rule, cxxremap::Rules, cxxremap::RuleSet;
  const absl::StatusOr<Rules> rules =
      Rules::Parse({reinterpret_cast<const char*>(data), size}, "file");
  if (!rules.ok()) {
    if (rules.status().message().substr(0, 5) != "file:") std::abort();
    return 0;
  }
  std::string backwards;
  for (const Rule& rule : RuleSet::Of(*rules).rules()) {
    if (rule.used_by == nullptr) backwards.insert(0, rule.text + "\n");
  }
  const absl::StatusOr<Rules> reordered = Rules::Parse(backwards, "file");
  if (!reordered.ok()) std::abort();

  cxxremap::Parser parser(RuleSet::Of(*rules).equivalences());
  cxxremap::Parser other(RuleSet::Of(*reordered).equivalences());
  for (const Rule& rule : RuleSet::Of(*rules).rules()) {
    for (const cxxremap::Equation& equation : rule.equations) {
      const cxxremap::EquationTerms terms = TermsOf(equation, parser);
      if (terms.old_side->key != terms.new_side->key) std::abort();
      if (TermsOf(equation, other).old_side->key != terms.old_side->key) std::abort();
    }
  }
  const std::vector<std::string_view> new_names = {"_Z1fIiEvT_"};  // f<int>(int)
  const cxxremap::Index index(*rules, new_names);
  cxxremap::RuleUsage usage(*rules, &index);
  usage.Add({"a/b.cc;_ZN1a1bB1tEv"}, {""});  // a::b[abi:t]()
  usage.Warnings(new_names);
  return 0;
}
