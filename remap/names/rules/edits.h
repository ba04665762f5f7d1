// The `signature`, `template` and `module` rules, as terms under the other rules.

#ifndef REMAP_NAMES_RULES_EDITS_H_
#define REMAP_NAMES_RULES_EDITS_H_

// Prepares the rules that keep a function's qualified name and change something else in its symbol.

#include <deque>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/itanium/omissions.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

class Edits {
 public:
  // Both must outlive this.
  Edits(const std::deque<Rule>& rules, const Equivalences& equivalences);

  const Omissions& omissions() const { return omissions_; }

  // The narrowest `signature` rule that covers a function's name, or null.
  const Rule* SignatureRuleFor(const Term& name, TermFactory& make) const;

  // A `signature` rule that covers the symbol, or a function whose local types the symbol mentions.
  // Null if there is none.
  const Rule* SignatureRuleIn(const Term& symbol, TermFactory& make) const;

  // Whether any of these rules is about a part of the symbol.
  bool IsAbout(const Term& symbol, TermFactory& make) const;

 private:
  void AddModules(const std::deque<Rule>& rules);

  Parser terms_;
  Omissions omissions_;
  absl::flat_hash_map<Fingerprint, const Rule*> signatures_;
};

ArgumentPattern PatternOf(const std::vector<Rule::Argument>& arguments, Parser& parser);

// A subject of a `module` rule. Null for none.
const Term* ModuleTerm(std::string_view mangled, Parser& parser);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_EDITS_H_
