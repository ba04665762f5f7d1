#ifndef REMAP_NAMES_RULES_RENAME_OPERANDS_H_
#define REMAP_NAMES_RULES_RENAME_OPERANDS_H_

// Finds which sides of the renaming rules a name mentions. That shows whether a profile is from
// before a rename or after it.

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/names/itanium/omissions.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The user's rules that give something another name, by the names that they move and the names that
// they lead to. These are `rename`, `module`, and `template` where one build could have both sides,
// as with `template Buffer<T,8> Buffer<T,16>`. Safe to share between threads.
class RenameOperands {
 public:
  // Identifies one side of a rule: a name, a module, or a template with some arguments. A name's
  // last part counts as it is spelled, and its scope counts under all the rules. So after `rename
  // shop store`, shop::f and store::f are one operand.
  using Operand = Fingerprint;
  using RuleList = std::vector<const Rule*>;

  explicit RenameOperands(const RuleSet& rules);

  bool empty() const { return operands_.empty(); }

  // The operands that a name mentions. Of `shop` and `shop::v2`, only the inner one counts.
  std::vector<Operand> MentionedBy(std::string_view name) const;

  // The innermost left side that is the name's function or a scope around it. Failing that, any
  // left side of `module` or `template` that the name mentions.
  std::optional<Operand> MovedScopeOf(std::string_view name) const;

  // The rules with this operand on their left, and on their right.
  const RuleList& From(Operand operand) const { return operands_.at(operand).from; }
  const RuleList& To(Operand operand) const { return operands_.at(operand).to; }
  Operand RightSide(const Rule* rule) const { return right_sides_.at(rule); }

  // A name is handed on if one rule leads to it and another away from it, as B is by `rename A B`
  // and `rename B C`. MayMentionHandedOn() is a quick test of the text, which may return true in
  // error.
  bool hand_on_a_name() const { return !handed_on_.empty(); }
  bool MayMentionHandedOn(std::string_view name) const;

 private:
  struct Sides {
    RuleList from;
    RuleList to;
  };

  void AddRename(const Rule& rule);
  void AddTemplate(const Rule& rule);
  void AddModule(const Rule& rule);
  void Add(const Rule& rule, Operand from, Operand to);

  Parser& FreshParser() const;
  std::optional<Operand> OperandFor(const Term& name, Parser& parser) const;
  void AddModulesAndTemplates(const Term& symbol, TermFactory& make,
                              std::vector<Operand>& mentioned) const;

  const Equivalences& equivalences_;
  Parser terms_;  // Owns the arguments in `specialisations_`.
  // By the key of a template's path, the sides of its rules.
  absl::flat_hash_map<Fingerprint, std::vector<std::pair<ArgumentPattern, Operand>>>
      specialisations_;
  bool has_modules_ = false;
  absl::flat_hash_map<Operand, Sides> operands_;
  absl::flat_hash_map<const Rule*, Operand> right_sides_;
  absl::flat_hash_set<Fingerprint> last_parts_;
  std::vector<std::string_view> handed_on_;  // For each, an identifier that its mentions contain.
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_RENAME_OPERANDS_H_
