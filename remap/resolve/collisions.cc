#include "remap/resolve/collisions.h"

#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/name_map.h"

namespace cxxremap {
namespace {

using IsTaken = absl::FunctionRef<bool(std::string_view)>;
using DecisionList = std::vector<Decision*>;

// Who has each new name.
using Claims = NameMap<Decision*>;

void Stay(Decision& decision) {
  decision.new_name = decision.old_name;
  decision.position = Decision::kNone;
  if (decision.outcome == RecordOutcome::kRenamed || decision.outcome == RecordOutcome::kEstimated)
    decision.outcome = RecordOutcome::kAmbiguous;
}

// Distinct matches can still share a spelling, since a profile may leave out their files.
Claims ClaimForMatches(const DecisionList& matches, IsTaken is_reserved, DecisionList& unmatched) {
  // Most matches are verbatim, and those differ from each other. They need to go into the map only
  // if some other match wants one of the new build's names.
  const bool contested = llvm::any_of(matches, [&](const Decision* each) {
    return !each->verbatim && is_reserved(each->new_name);
  });
  Claims claims;
  for (Decision* decision : matches) {
    if (decision->verbatim && !contested) continue;
    const auto [claim, is_first] = claims.try_emplace(decision->new_name, decision);
    if (is_first) continue;
    for (Decision* rival : {claim->second, decision}) {
      if (!rival->moves()) continue;
      Stay(*rival);
      unmatched.push_back(rival);
    }
  }
  return claims;
}

// Sends back each name that wants a spelling which is taken, or which another wants or keeps.
void UndoClashingRewrites(const DecisionList& unmatched, IsTaken is_taken) {
  Claims wishes;
  for (Decision* decision : unmatched) {
    if (!decision->moves()) continue;
    const auto [wish, is_first] = wishes.try_emplace(decision->new_name, decision);
    if (is_first && !is_taken(decision->new_name)) continue;
    Stay(*wish->second);
    Stay(*decision);
  }

  // A name that stays blocks the one that wanted its spelling, which then blocks the next.
  for (const Decision* decision : unmatched) {
    if (decision->moves()) continue;
    for (auto wish = wishes.find(decision->old_name); wish != wishes.end() && wish->second->moves();
         wish = wishes.find(wish->second->old_name)) {
      Stay(*wish->second);
    }
  }
}

void DropContestedAliases(Decisions& decisions, IsTaken is_reserved) {
  if (decisions.aliases.empty()) return;
  NameMap<size_t> wanted;
  for (const Decision& decision : decisions.list) ++wanted[decision.new_name];
  for (const auto& [position, alias] : decisions.aliases) ++wanted[alias];
  llvm::erase_if(decisions.aliases, [&](const auto& entry) {
    const Decision& owner = decisions.list[entry.first];
    return wanted[entry.second] > 1 || owner.set_aside ||
           (!owner.in_new_build() && is_reserved(entry.second));
  });
}

}  // namespace

void AvoidCollisions(Decisions& decisions, absl::FunctionRef<bool(std::string_view)> is_reserved,
                     llvm::BumpPtrAllocator& arena) {
  DecisionList matches;
  DecisionList unmatched;
  for (Decision& decision : decisions.list) {
    if (decision.joins != Decision::kNone) continue;
    (decision.in_new_build() ? matches : unmatched).push_back(&decision);
  }
  Claims claims = ClaimForMatches(matches, is_reserved, unmatched);
  const auto is_taken = [&](std::string_view name) {
    return claims.contains(name) || is_reserved(name);
  };
  UndoClashingRewrites(unmatched, is_taken);

  DecisionList displaced;
  for (Decision* decision : unmatched) {
    if (is_taken(decision->new_name)) displaced.push_back(decision);
  }
  // An earlier conversion may have used the suffix already.
  for (Decision* decision : displaced.empty() ? displaced : unmatched) {
    claims.try_emplace(decision->new_name, decision);
  }
  for (Decision* decision : displaced) {
    std::string name(decision->old_name);
    while (is_taken(name)) name += kUnmatchedSuffix;
    decision->new_name = llvm::StringRef(name).copy(arena);
    decision->set_aside = true;
    if (Fits(decision->outcome)) decision->outcome = RecordOutcome::kAmbiguous;
    claims.emplace(decision->new_name, decision);
  }

  for (Decision& decision : decisions.list) {
    if (decision.joins == Decision::kNone) continue;
    const Decision& other = decisions.list[decision.joins];
    decision.new_name = other.new_name;
    decision.position = other.position;
    decision.outcome = Fits(other.outcome) ? RecordOutcome::kRenamed : other.outcome;
  }
  DropContestedAliases(decisions, is_reserved);
}

}  // namespace cxxremap
