#ifndef REMAP_NAMES_INDEX_REUSED_NAMES_H_
#define REMAP_NAMES_INDEX_REUSED_NAMES_H_

// Matches names when a rename has freed a name and the new build uses it for something else.

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"
#include "remap/names/index/equivalence_class.h"
#include "remap/names/index/tie_breaker.h"
#include "remap/names/rules/rename_operands.h"

namespace cxxremap {

// After `rename Cup OldCup`, a new build may have another Cup. The two are then no longer
// equivalent. Either a profile is from before the change, and all of its Cup is OldCup, or it is
// from after, and the rule has nothing to say about it. The same goes for `module` and `template`.
class ReusedNames {
 public:
  using RuleGroup = absl::flat_hash_set<const Rule*>;

  // Adds to `reused` each rule whose old and new spelling both occur among these equivalent new
  // names.
  static void FindIn(const EquivalenceClass& new_names, const RuleSet& rules,
                     const RenameOperands& operands, RuleGroup& reused);

  // Adds to `reused` each rule whose old name another rule has given to something in the new build,
  // as in `rename A B` with `rename B A`. This works even if the function that had the name before
  // is gone, or was inlined.
  static void FindHandedOn(const std::vector<std::string_view>& new_names,
                           const RenameOperands& operands, RuleGroup& reused);

  // `rules` must outlive this.
  ReusedNames(const RuleSet& rules, RuleGroup reused, std::vector<std::string_view> new_names,
              Threads threads);

  // Decides, once for all of a profile's names, which side of each such rule it is from, and
  // matches them accordingly.
  std::vector<Verdict> Match(const std::vector<std::string_view>& old_names, Threads threads) const;

 private:
  using Operand = RenameOperands::Operand;

  // Rewriters for the rules that have not been applied to a profile yet. `reused` has only the
  // reused ones, and `all` has every `rename` as well.
  struct Pending {
    Rewriter all;
    Rewriter reused;
  };

  Pending PendingAfter(const RuleGroup& applied) const;
  bool IsMoved(std::string_view name, const Pending& pending, const RuleGroup& applied) const;
  RuleGroup AlreadyApplied(const std::vector<std::string_view>& old_names) const;

  const RuleSet& rules_;
  const RenameOperands& operands_;
  RuleGroup reused_;
  Index index_;  // Under all the other rules.
  Pending before_the_change_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_REUSED_NAMES_H_
