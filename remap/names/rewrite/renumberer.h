#ifndef REMAP_NAMES_REWRITE_RENUMBERER_H_
#define REMAP_NAMES_REWRITE_RENUMBERER_H_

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

// Applies the `renumber` rules in one direction. They are no equivalences, since both numbers are
// usually in use on both sides. Scopes are as the old build spells them, so this comes before the
// other rules, or after them on the way back. Safe to share between threads.
class Renumberer {
 public:
  // `rules` must outlive this.
  Renumberer(const RuleSet& rules, Direction direction);

  bool empty() const { return moves_.empty(); }

  // Rewrites "[file;]symbol[suffixes]". The rules that change it are added to `used`.
  Rewrite Apply(std::string_view name, std::vector<const Rule*>* used = nullptr) const;

  // The number that a rule gives a lambda or class.
  std::optional<uint32_t> NewNumber(const Term& entity, std::string_view file) const;

  // The rules without those that a profile shows to be past, by having a number that they lead to
  // and do not move on. Nothing if there are no such.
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
