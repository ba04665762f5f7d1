#ifndef REMAP_NAMES_REWRITE_RENUMBERER_H_
#define REMAP_NAMES_REWRITE_RENUMBERER_H_

// Gives lambdas, unnamed types and local classes their numbers in the other build.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "remap/names/itanium/term.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// Applies the `renumber` rules in one direction. Keys cannot express them, because both builds
// usually have both `$_0` and `$_1`. A rule spells its scope as the old build does, so it is
// applied before the other rules, or after them when going back. Safe to share between threads.
class Renumberer {
 public:
  // `rules` must outlive this.
  Renumberer(const RuleSet& rules, Direction direction);

  bool empty() const { return moves_.empty(); }

  // Rewrites "[file;]symbol[suffixes]". The rules that change it are added to `used`.
  Rewrite Apply(std::string_view name, std::vector<const Rule*>* used = nullptr) const;

  // The number that a rule gives a lambda or class.
  std::optional<uint32_t> NewNumber(const Term& entity, std::string_view file) const;

  // Drops the `renumber` rules that a profile has already been through. A profile shows that by
  // having a number that a rule moves something to and nothing from. Returns nothing if no rule is
  // dropped.
  std::optional<Rules> StillToApply(const std::vector<std::string_view>& old_names) const;

 private:
  struct Move {
    uint32_t number;
    const Rule* rule;
  };
  using Moves = std::map<uint32_t, Move>;

  const Moves* Find(const Term& entity, std::string_view file) const;

  const RuleSet* rules_;
  bool forward_;
  absl::flat_hash_map<std::string, Moves> moves_;  // By the name of the siblings.
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_RENUMBERER_H_
