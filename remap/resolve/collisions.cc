#include "remap/resolve/collisions.h"

#include <algorithm>
#include <string>

#include "remap/names/name_map.h"

namespace cxxremap {
namespace {

using IsTaken = absl::FunctionRef<bool(std::string_view)>;

// Who has each new name.
using Claims = NameMap<Decision*>;

bool Moves(const Decision& decision) { return decision.new_name != decision.old_name; }

void Stay(Decision& decision) {
  decision.new_name = decision.old_name;
  decision.in_new_build = false;
  if (decision.fate == Fate::kRenamed) decision.fate = Fate::kAmbiguous;
}

// Distinct matches can still share a spelling, since a profile may leave out their files.
Claims SettleMatches(std::vector<Decision>& decisions, IsTaken is_reserved) {
  // As a rule no other wants a reserved name, and then the many verbatim matches need no claim.
  const bool contested = std::any_of(decisions.begin(), decisions.end(), [&](const Decision& each) {
    return each.in_new_build && !each.verbatim && is_reserved(each.new_name);
  });
  Claims claims;
  for (Decision& decision : decisions) {
    if (!decision.in_new_build || (decision.verbatim && !contested)) continue;
    const auto [claim, is_first] = claims.try_emplace(decision.new_name, &decision);
    if (is_first) continue;
    for (Decision* rival : {claim->second, &decision}) {
      if (Moves(*rival)) Stay(*rival);
    }
  }
  return claims;
}

// Sends back each name that wants a spelling which is taken, or which another wants or keeps.
void SettleRewrites(std::vector<Decision>& decisions, IsTaken is_taken) {
  Claims wishes;
  for (Decision& decision : decisions) {
    if (decision.in_new_build || !Moves(decision)) continue;
    const auto [wish, is_first] = wishes.try_emplace(decision.new_name, &decision);
    if (is_first && !is_taken(decision.new_name)) continue;
    Stay(*wish->second);
    Stay(decision);
  }
  // A name that stays blocks the one that wanted its spelling, which then blocks the next.
  for (const Decision& decision : decisions) {
    if (decision.in_new_build || Moves(decision)) continue;
    for (auto wish = wishes.find(decision.old_name); wish != wishes.end() && Moves(*wish->second);
         wish = wishes.find(wish->second->old_name)) {
      Stay(*wish->second);
    }
  }
}

}  // namespace

void AvoidCollisions(std::vector<Decision>& decisions,
                     absl::FunctionRef<bool(std::string_view)> is_reserved, NameStore& store) {
  Claims claims = SettleMatches(decisions, is_reserved);
  const auto is_taken = [&](std::string_view name) {
    return claims.contains(name) || is_reserved(name);
  };
  SettleRewrites(decisions, is_taken);

  std::vector<Decision*> displaced;
  for (Decision& decision : decisions) {
    if (!decision.in_new_build && is_taken(decision.new_name)) displaced.push_back(&decision);
  }
  if (displaced.empty()) return;

  // An earlier conversion may have used the suffix already.
  for (Decision& decision : decisions) claims.try_emplace(decision.new_name, &decision);
  for (Decision* decision : displaced) {
    std::string name(decision->old_name);
    while (is_taken(name)) name += kUnmatchedSuffix;
    decision->new_name = store.Keep(std::move(name));
    decision->set_aside = true;
    claims.emplace(decision->new_name, decision);
  }
}

}  // namespace cxxremap
