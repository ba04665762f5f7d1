#ifndef REMAP_NAMES_INDEX_RENAME_OPERANDS_H_
#define REMAP_NAMES_INDEX_RENAME_OPERANDS_H_

#include <string_view>
#include <vector>

#include "remap/names/itanium/term.h"
#include "remap/names/name_map.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The user's `rename` rules, by the names that they move and the names that they lead to.
class RenameOperands {
 public:
  using RuleList = std::vector<const Rule*>;

  // `rules` must outlive this.
  explicit RenameOperands(const RuleSet& rules);

  bool empty() const { return operands_.empty(); }

  // The operands that a name mentions. Of `shop` and `shop::v2`, only the inner one counts.
  std::vector<std::string_view> MentionedBy(std::string_view name) const;

  // The innermost left side that is the name's function or a scope around it. Empty if there is
  // none.
  std::string_view MovedScopeOf(std::string_view name) const;

  // The rules with this operand on their left, and on their right.
  const RuleList& From(std::string_view operand) const { return operands_.at(operand).from; }
  const RuleList& To(std::string_view operand) const { return operands_.at(operand).to; }

 private:
  struct Operand {
    RuleList from;
    RuleList to;
  };

  std::string_view OperandFor(const Term& name) const;

  NameMap<Operand> operands_;
  NameSet last_parts_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_RENAME_OPERANDS_H_
