#ifndef REMAP_NAMES_REWRITE_DIRECTED_RULES_H_
#define REMAP_NAMES_REWRITE_DIRECTED_RULES_H_

// Looks up what the rules turn a term into, going from the old build to the new or back.

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The rules about symbols, read in one direction. "Left side" is the side that is rewritten, which
// is the rule's second operand when going back. Keys and terms here are computed without rules.
class DirectedRules {
 public:
  struct Target {
    llvm::SmallVector<const Term*, 1> terms;  // One for each rule with this left side.
    const Term* source;                       // That left side.
    const Rule* rule;
    bool is_rename;

    // A preset says which namespaces may correspond, not which one each name is in.
    bool of_preset() const { return rule->used_by != nullptr; }
  };

  struct TagTarget {
    std::string_view tag;  // Or kNoTag, or empty if the rules do not settle it.
    const Rule* rule;      // Null if none applies.
  };

  // `rules` must outlive this.
  DirectedRules(const RuleSet& rules, Direction direction);

  using Targets = absl::flat_hash_map<Fingerprint, Target, FoldedHash>;
  const Targets& targets() const { return targets_; }

  const Target* Find(const Term& term) const {
    if ((kinds_ >> static_cast<int>(term.kind) & 1) == 0) return nullptr;
    const auto target = targets_.find(term.key);
    return target != targets_.end() ? &target->second : nullptr;
  }

  // For a term whose parts were just rewritten: a rule that spells them in the new way, as the
  // second of `rename shop store` and `rename store::Basket store::Cart` does.
  const Target* FindRewritten(const Term& term) const;

  // False if no rule is about this very term, whatever its parts.
  bool MayTouch(const Term& term) const;

  // Whether some rule may apply to a symbol that has none of the rules' identifiers and tags.
  bool MayTouchAnyName() const {
    return !tag_adders_.empty() || constraints_ != nullptr || has_edits_;
  }

  bool HasTagRules() const { return !literal_tags_.empty() || !wildcard_tags_.empty(); }
  TagTarget FindTag(std::string_view tag, std::string_view scope) const;

  // What becomes of a tag in any scope. Empty if that may depend on the scope, or is not settled.
  std::string_view TagAnywhere(std::string_view tag) const {
    return has_scoped_tags_ ? "" : FindTag(tag, "").tag;
  }

  // A rule that may add a tag to any name in this top-level scope. Empty is everywhere.
  const Rule* TagAdder(std::string_view scope) const;

  // The identifiers that a name's last part may turn into. For `rename shop::Basket shop::Cart`,
  // the Ending of `Basket` has `Cart`.
  struct Ending {
    llvm::SmallVector<const Term*, 1> identifiers;  // Those other than itself.
    const Rule* rule = nullptr;
  };
  const Ending* EndingIn(const Term& identifier) const;

  // The `ignore` rule, under which any template's mangling may change.
  const Rule* constraints() const { return constraints_; }

 private:
  struct TagRule {
    TagPattern from;
    std::string_view to;
    const Rule* rule;
  };

  void AddTarget(const Term* from, const Term* to, const Rule& rule);
  void Compose();
  void AddTagRule(const Rule& rule, std::string_view from, std::string_view to);

  Parser terms_;
  Targets targets_;
  uint32_t kinds_ = 0;  // A bit for each kind of term that a rule has.
  absl::flat_hash_map<Fingerprint, Ending> endings_;
  absl::flat_hash_map<std::string_view, std::vector<TagRule>> literal_tags_;
  std::vector<TagRule> wildcard_tags_;
  absl::flat_hash_map<std::string_view, const Rule*> tag_adders_;
  const Rule* constraints_ = nullptr;
  bool has_edits_;
  bool has_scoped_tags_;
};

// Whether a qualified name is in a scope, at any depth.
bool IsInside(const Term* name, const Term& scope);

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_DIRECTED_RULES_H_
