#include "remap/names/index/arbiter.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "remap/names/index/family_key.h"
#include "remap/names/index/ranking.h"

namespace cxxremap {

// What one old name would take if it had no rivals.
struct Arbiter::Claim {
  Candidate choice = {nullptr, false};
  bool ambiguous = false;

  // Among several candidates: the one that needs no `rename`, and the one that `rename` leads to.
  const Bearer* stay = nullptr;
  Candidate move = {nullptr, false};
  bool renamed = false;  // Some `rename` rule changes it, whether or not the new build has that.
  bool crosses =
      false;  // Its target has a spelling that some rule reuses, and ranking prefers another.
  bool moves = false;
};

namespace {

Candidate Choose(const Bearer& name, const std::vector<Candidate>& candidates) {
  const std::optional<size_t> closest = Closest(name, candidates);
  return closest ? candidates[*closest] : Candidate{nullptr, false};
}

}  // namespace

Arbiter::Arbiter(const RuleSet& rules)
    : rules_(rules),
      uniqs_(rules),
      renames_(rules, Direction::kOldToNew, DirectedRules::Subset::kRenames) {}

Arbiter::Claim Arbiter::ClaimOf(const Bearer& old_name, const Family& family) const {
  const std::vector<Candidate> candidates = family.CandidatesFor(old_name, uniqs_.For(old_name));
  Claim claim;
  claim.choice = Choose(old_name, candidates);
  claim.ambiguous = claim.choice.bearer == nullptr && !candidates.empty();
  if (candidates.empty()) {
    // It may well be one of these, if only its file or suffix said which.
    claim.ambiguous = family.HasDoubtful(old_name);
  } else if (candidates.size() > 1 && rules_.Has(Rule::Kind::kRename)) {
    ConsiderMove(old_name, candidates, claim);
  }
  return claim;
}

void Arbiter::ConsiderMove(const Bearer& old_name, const std::vector<Candidate>& candidates,
                           Claim& claim) const {
  const auto key_of = [&](std::string_view symbol) {
    return FamilyKey::Of(symbol, rules_.without_renames()).key;
  };
  const Rewrite moved = renames_.Apply(old_name.parts.symbol);
  const Fingerprint own_key = key_of(old_name.parts.symbol);
  const Fingerprint moved_key = key_of(moved.name);
  std::vector<Candidate> stays;
  std::vector<Candidate> moves;
  for (const Candidate& candidate : candidates) {
    const Fingerprint key = key_of(candidate.bearer->parts.symbol);
    if (key == own_key) {
      stays.push_back(candidate);
    } else if (key == moved_key) {
      moves.push_back(candidate);
    }
  }
  claim.stay = Choose(old_name, stays).bearer;
  claim.renamed = moved_key != own_key;

  Bearer moved_name = old_name;
  moved_name.name = {};
  moved_name.parts.symbol = moved.name;
  claim.move = Choose(moved_name, moves);
  // Ranking counts an equal spelling as closer, which misleads where that now means something else.
  claim.crosses = claim.move.bearer != nullptr && claim.choice.bearer != nullptr &&
                  claim.choice.bearer != claim.move.bearer &&
                  renames_.Apply(moved.name).outcome == Rewrite::Outcome::kRewritten;
  const bool unknown_move = moved.settled() ? !moves.empty() && claim.move.bearer == nullptr
                                            : stays.size() < candidates.size();
  if (unknown_move && !stays.empty()) {
    claim.choice = {nullptr, false};
    claim.ambiguous = true;
  }
}

// A name moves unless the old side has its target too, and that stays where it is.
void Arbiter::SettleMoves(std::vector<Claim>& claims) {
  absl::flat_hash_map<const Bearer*, const Claim*> residents;
  absl::flat_hash_map<const Bearer*, std::vector<Claim*>> arrivals;
  std::vector<const Bearer*> kept;
  for (Claim& claim : claims) {
    if (claim.stay != nullptr) residents[claim.stay] = &claim;
    if (claim.stay != nullptr && !claim.renamed) kept.push_back(claim.stay);
    if (claim.move.bearer != nullptr) arrivals[claim.move.bearer].push_back(&claim);
  }
  for (Claim& claim : claims) {
    // Direction decides between staying and moving, and hands on a name that a move has freed.
    claim.moves = claim.move.bearer != nullptr &&
                  (claim.stay != nullptr || claim.crosses || residents.contains(claim.move.bearer));
  }
  while (!kept.empty()) {
    const Bearer* taken = kept.back();
    kept.pop_back();
    for (Claim* claim : arrivals[taken]) {
      if (std::exchange(claim->moves, false) && claim->stay != nullptr) kept.push_back(claim->stay);
    }
  }
  for (Claim& claim : claims) {
    if (claim.moves) claim.choice = claim.move;
  }
}

std::vector<Verdict> Arbiter::Decide(const std::vector<std::string_view>& old_names,
                                     const Family& family) const {
  std::vector<Bearer> olds;
  olds.reserve(old_names.size());
  for (const std::string_view name : old_names)
    olds.emplace_back(name, olds.size(), rules_.equivalences());
  MarkSoleBearers(olds);
  std::vector<Claim> claims;
  claims.reserve(olds.size());
  for (const Bearer& old_name : olds) claims.push_back(ClaimOf(old_name, family));
  SettleMoves(claims);

  std::vector<Verdict> verdicts(olds.size());
  absl::flat_hash_map<const Bearer*, std::vector<Candidate>> rivals;
  for (const Bearer& old_name : olds) {
    const Claim& claim = claims[old_name.position];
    if (claim.choice.bearer != nullptr) {
      rivals[claim.choice.bearer].push_back({&old_name, claim.choice.loose});
    } else if (claim.ambiguous) {
      verdicts[old_name.position].outcome = Outcome::kAmbiguous;
    }
  }
  for (auto& [target, claimants] : rivals) {
    const auto stays = [&](const Candidate& rival) {
      return !claims[rival.bearer->position].moves;
    };
    if (!std::all_of(claimants.begin(), claimants.end(), stays)) {
      claimants.erase(std::remove_if(claimants.begin(), claimants.end(), stays), claimants.end());
    }
    const Bearer* winner = Choose(*target, claimants).bearer;
    if (winner == nullptr) {
      for (const Candidate& rival : claimants)
        verdicts[rival.bearer->position].outcome = Outcome::kAmbiguous;
      continue;
    }
    const Claim& claim = claims[winner->position];
    verdicts[winner->position] = {
        target->position, winner->name == target->name ? Outcome::kExact : Outcome::kRemapped,
        claim.moves && claim.stay != nullptr};
  }
  return verdicts;
}

}  // namespace cxxremap
