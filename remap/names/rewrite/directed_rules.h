#ifndef REMAP_NAMES_REWRITE_DIRECTED_RULES_H_
#define REMAP_NAMES_REWRITE_DIRECTED_RULES_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The rules about symbols, read in one direction: what each left side becomes. Keys and terms here
// are made under no rules.
class DirectedRules {
 public:
  enum class Subset : uint8_t { kAll, kRenames };

  struct Target {
    const Term* term;  // Null if the rules do not settle it.
    const Rule* rule;
    bool is_rename;
    bool extends;  // One side is the other with more scopes, which may be inline namespaces.
  };

  struct TagTarget {
    std::string_view tag;  // Or kNoTag, or empty if the rules do not settle it.
    const Rule* rule;      // Null if none applies.
  };

  // `rules` must outlive this.
  DirectedRules(const RuleSet& rules, Direction direction, Subset subset);

  const Target* Find(const Term& term) const {
    if ((kinds_ >> static_cast<int>(term.kind) & 1) == 0) return nullptr;
    const auto target = targets_.find(term.key);
    return target != targets_.end() ? &target->second : nullptr;
  }

  TagTarget FindTag(std::string_view tag, std::string_view scope) const;

  // A rule that may add a tag to any name in this top-level scope. Empty is everywhere.
  const Rule* TagAdder(std::string_view scope) const;

  // A rule whose left side ends in this identifier. In a dependent name, such as `T::fill`, there
  // is no telling whether that is the one meant.
  const Rule* EndingIn(const Term& identifier) const;

  // The `ignore` rule, under which any template's mangling may change.
  const Rule* constraints() const { return constraints_; }

 private:
  struct TagRule {
    TagPattern from;
    std::string_view to;
    const Rule* rule;
  };

  void AddEquation(const Rule& rule, const Equation& equation, Direction direction);
  void AddTarget(Fingerprint key, const Target& target);
  void AddTagRule(const Rule& rule, std::string_view from, std::string_view to);

  Parser terms_;
  absl::flat_hash_map<Fingerprint, Target, FoldedHash> targets_;
  uint32_t kinds_ = 0;  // A bit for each kind of term that a rule has.
  std::vector<std::pair<Fingerprint, Target>> already_moved_;
  absl::flat_hash_map<Fingerprint, const Rule*> endings_;
  absl::flat_hash_map<std::string_view, std::vector<TagRule>> literal_tags_;
  std::vector<TagRule> wildcard_tags_;
  absl::flat_hash_map<std::string_view, const Rule*> tag_adders_;
  const Rule* constraints_ = nullptr;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_DIRECTED_RULES_H_
