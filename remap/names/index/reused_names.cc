#include "remap/names/index/reused_names.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/name_map.h"

namespace cxxremap {

void ReusedNames::FindIn(const EquivalenceClass& new_names, const RuleSet& rules,
                         const RenameOperands& operands, RuleGroup& reused) {
  NameSet symbols;
  for (const ClassMember& member : new_names.members()) symbols.insert(member.parts.symbol);
  if (symbols.size() < 2) return;

  absl::flat_hash_set<Fingerprint> keys;
  absl::flat_hash_set<Operand> mentioned;
  for (const std::string_view symbol : symbols) {
    keys.insert(SymbolKey::Of(symbol, rules.without_renames()).key);
    for (const Operand operand : operands.MentionedBy(symbol)) mentioned.insert(operand);
  }
  if (keys.size() < 2) return;  // Other kinds of rule make them equivalent.

  RuleGroup arrived;
  for (const Operand operand : mentioned) {
    arrived.insert(operands.To(operand).begin(), operands.To(operand).end());
  }
  for (const Operand operand : mentioned) {
    for (const Rule* rule : operands.From(operand)) {
      if (arrived.contains(rule)) reused.insert(rule);
    }
  }
}

void ReusedNames::FindHandedOn(const std::vector<std::string_view>& new_names,
                               const RenameOperands& operands, RuleGroup& reused) {
  absl::flat_hash_set<Operand> seen;
  std::vector<Operand> pending;
  for (const std::string_view name : new_names) {
    if (!operands.MayMentionHandedOn(name)) continue;
    for (const Operand operand : operands.MentionedBy(name)) {
      if (!operands.To(operand).empty() && seen.insert(operand).second) pending.push_back(operand);
    }
  }
  for (size_t i = 0; i < pending.size(); ++i) {
    for (const Rule* rule : operands.From(pending[i])) {
      reused.insert(rule);
      const Operand next = operands.RightSide(rule);
      if (seen.insert(next).second) pending.push_back(next);
    }
  }
}

ReusedNames::ReusedNames(const RuleSet& rules, RuleGroup reused,
                         std::vector<std::string_view> new_names, Threads threads)
    : rules_(rules),
      operands_(rules.renames()),
      reused_(std::move(reused)),
      index_(rules.Subset([this](const Rule& rule) {
        const bool is_outer_step = rule.kind == Rule::Kind::kSignature ||
                                   rule.kind == Rule::Kind::kRenumber ||
                                   rule.kind == Rule::Kind::kIgnoreFiles;
        return !reused_.contains(&rule) && !is_outer_step;
      }),
             std::move(new_names), threads),
      before_the_change_(PendingAfter({})) {}

ReusedNames::Pending ReusedNames::PendingAfter(const RuleGroup& applied) const {
  const auto is_pending = [&](const Rule& rule) {
    // A reused rule may spell its scope as any `rename` leaves it.
    return (rule.kind == Rule::Kind::kRename || reused_.contains(&rule)) &&
           !applied.contains(&rule);
  };
  const auto is_reused = [&](const Rule& rule) {
    return is_pending(rule) && reused_.contains(&rule);
  };
  return {Rewriter(rules_.Subset(is_pending)), Rewriter(rules_.Subset(is_reused))};
}

// A rule has been applied if the profile has the name that it leads to, and no rule that is yet to
// be applied would move that name on.
ReusedNames::RuleGroup ReusedNames::AlreadyApplied(
    const std::vector<std::string_view>& old_names) const {
  absl::flat_hash_map<Operand, size_t> ways_on;
  absl::flat_hash_map<const Rule*, Operand> left_sides;
  std::vector<Operand> chain_ends;
  for (const std::string_view name : old_names) {
    for (const Operand operand : operands_.MentionedBy(name)) {
      if (!ways_on.try_emplace(operand, operands_.From(operand).size()).second) continue;
      for (const Rule* rule : operands_.From(operand)) left_sides[rule] = operand;
      if (operands_.From(operand).empty()) chain_ends.push_back(operand);
    }
  }
  RuleGroup applied;
  for (size_t i = 0; i < chain_ends.size(); ++i) {
    for (const Rule* rule : operands_.To(chain_ends[i])) {
      if (reused_.contains(rule)) applied.insert(rule);
      const auto left = left_sides.find(rule);
      if (left != left_sides.end() && --ways_on[left->second] == 0)
        chain_ends.push_back(left->second);
    }
  }
  return applied;
}

bool ReusedNames::IsMoved(std::string_view name, const Pending& pending,
                          const RuleGroup& applied) const {
  const Rewrite::Outcome outcome = pending.reused.Apply(name).outcome;
  if (outcome == Rewrite::Outcome::kUnparseable || outcome == Rewrite::Outcome::kTooComplex)
    return false;
  // A rule may spell the scope as another one leaves it.
  const auto moves = [&](Operand operand) {
    return llvm::any_of(operands_.From(operand), [&](const Rule* rule) {
      return reused_.contains(rule) && !applied.contains(rule);
    });
  };
  return outcome != Rewrite::Outcome::kUnchanged ||
         llvm::any_of(operands_.MentionedBy(name), moves);
}

std::vector<Verdict> ReusedNames::Match(const std::vector<std::string_view>& old_names,
                                        Threads threads) const {
  const RuleGroup applied = AlreadyApplied(old_names);
  const bool all_applied = applied.size() == reused_.size();
  const Pending pending =
      applied.empty() || all_applied ? before_the_change_ : PendingAfter(applied);

  std::vector<std::optional<Rewrite>> moves(old_names.size());
  std::vector<std::string_view> moved = old_names;
  for (size_t i = 0; i < old_names.size() && !all_applied; ++i) {
    if (!IsMoved(old_names[i], pending, applied)) continue;
    const Rewrite& move = moves[i].emplace(pending.all.Apply(old_names[i]));
    moved[i] = move.settled() ? std::string_view(move.name) : "";
  }

  const Mapping mapping(index_, moved, threads);
  std::vector<Verdict> verdicts;
  verdicts.reserve(old_names.size());
  for (size_t i = 0; i < old_names.size(); ++i) {
    const cxxremap::Match match = mapping.match(i);
    Verdict& verdict = verdicts.emplace_back(Verdict{match.position, match.outcome});
    if (moves[i] && !moves[i]->settled()) verdict = {0, Outcome::kAmbiguous};
    if (!match.found()) continue;
    verdict.outcome = match.name == old_names[i] ? Outcome::kExact : Outcome::kRemapped;
    verdict.name_reused = moves[i] && index_.Find(old_names[i]).found();
  }
  return verdicts;
}

}  // namespace cxxremap
