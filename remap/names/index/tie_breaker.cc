#include "remap/names/index/tie_breaker.h"

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "remap/names/index/ranking.h"

namespace cxxremap {

std::vector<Verdict> BreakTies(const std::vector<std::string_view>& old_names,
                               const EquivalenceClass& new_names, const Equivalences& rules,
                               const UniqNumbers& uniqs) {
  std::vector<ClassMember> olds;
  olds.reserve(old_names.size());
  for (const std::string_view name : old_names) olds.emplace_back(name, olds.size(), rules);
  MarkUniqueSymbols(olds);

  // Each old name chooses a new one.
  std::vector<Verdict> verdicts(olds.size());
  absl::flat_hash_map<const ClassMember*, std::vector<Candidate>> rivals;
  for (const ClassMember& old_name : olds) {
    const std::vector<Candidate> candidates =
        new_names.CandidatesFor(old_name, uniqs.For(old_name));
    if (const std::optional<size_t> closest = Closest(old_name, candidates)) {
      rivals[candidates[*closest].member].push_back({&old_name, candidates[*closest].loose});
    } else if (!candidates.empty() || !new_names.FilesAreKnown(old_name)) {
      verdicts[old_name.position].outcome = Outcome::kAmbiguous;
    }
  }

  // Each new name chooses among those that chose it.
  for (const auto& [new_name, claimants] : rivals) {
    if (const std::optional<size_t> closest = Closest(*new_name, claimants)) {
      const ClassMember& winner = *claimants[*closest].member;
      verdicts[winner.position] = {
          new_name->position, winner.name == new_name->name ? Outcome::kExact : Outcome::kRemapped};
      continue;
    }
    for (const Candidate& rival : claimants) {
      verdicts[rival.member->position].outcome = Outcome::kAmbiguous;
    }
  }
  return verdicts;
}

}  // namespace cxxremap
