#include "remap/names/rewrite/renumberer.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/itanium/numbered.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

Renumberer::Renumberer(const RuleSet& rules, Direction direction)
    : rules_(&rules), forward_(direction == Direction::kOldToNew) {
  for (const Rule& rule : rules.rules()) {
    for (auto [from, to] : rule.numbers) {
      // One that was removed gets a number of its own that no build has.
      if (to == Rule::kRemoved) to += from;
      moves_[rule.old_side][forward_ ? from : to] = {forward_ ? to : from, &rule};
    }
  }
  if (forward_) return;
  // What has taken the number of one that moved on is new, and was nothing before.
  for (auto& [name, moves] : moves_) {
    for (const auto& [number, move] : Moves(moves)) {
      moves.try_emplace(move.number, Move{Rule::kRemoved + move.number, move.rule});
    }
  }
}

const Renumberer::Moves* Renumberer::Find(const Term& entity, std::string_view file) const {
  if (moves_.empty()) return nullptr;
  auto moves = moves_.find(LongSiblingsName(entity, file));
  if (moves == moves_.end()) moves = moves_.find(LongSiblingsName(entity, ""));
  if (moves == moves_.end()) moves = moves_.find(ShortSiblingsName(entity));
  return moves != moves_.end() ? &moves->second : nullptr;
}

std::optional<uint32_t> Renumberer::NewNumber(const Term& entity, std::string_view file) const {
  const std::optional<uint32_t> number = NumberOf(entity);
  const Moves* moves = number ? Find(entity, file) : nullptr;
  if (moves == nullptr || moves->count(*number) == 0) return std::nullopt;
  return moves->at(*number).number;
}

Rewrite Renumberer::Apply(std::string_view name, std::vector<const Rule*>* used) const {
  Rewrite result = {Rewrite::Outcome::kUnchanged, std::string(name), ""};
  if (empty() || !MayHaveNumbers(name)) return result;
  ProfileName parts = ProfileName::Split(name);
  thread_local Parser parser;
  parser.Reset();
  const Term* before = parser.Parse(parts.symbol).term;
  if (before == nullptr) return result;
  parser.NumberOccurrences();

  const Term* after =
      MapTerm(*before, parser.factory(), [&](const Term& original, const Term& rebuilt) {
        const std::optional<uint32_t> number = NumberOf(original);
        const Moves* moves = number ? Find(forward_ ? original : rebuilt, parts.file) : nullptr;
        if (moves == nullptr || moves->count(*number) == 0) return &rebuilt;
        const Move& move = moves->at(*number);
        if (used != nullptr) used->push_back(move.rule);
        return Sibling(rebuilt, move.number, parser.factory());
      });
  if (after->key == before->key) return result;
  const std::optional<std::string> symbol = Mangle(*after);
  if (!symbol || Mangle(*before) != parts.symbol) {
    result.outcome = Rewrite::Outcome::kUnverified;
    return result;
  }
  parts.symbol = *symbol;
  return {Rewrite::Outcome::kRewritten, parts.Join(), ""};
}

std::optional<Rules> Renumberer::StillToApply(
    const std::vector<std::string_view>& old_names) const {
  if (empty()) return std::nullopt;
  absl::flat_hash_set<const Moves*> applied;
  Parser parser;
  for (const std::string_view name : old_names) {
    if (!MayHaveNumbers(name)) continue;
    const ProfileName parts = ProfileName::Split(name);
    parser.Reset();
    const Term* symbol = parser.Parse(parts.symbol).term;
    if (symbol == nullptr) continue;
    ForEachTerm(*symbol, [&](const Term& term) {
      const std::optional<uint32_t> number = NumberOf(term);
      const Moves* moves = number ? Find(term, parts.file) : nullptr;
      if (moves == nullptr || moves->count(*number) > 0) return;
      const auto leads_here = [&](const auto& move) { return move.second.number == *number; };
      if (llvm::any_of(*moves, leads_here)) applied.insert(moves);
    });
  }
  if (applied.empty()) return std::nullopt;
  return rules_->Subset([&](const Rule& rule) {
    return rule.numbers.empty() || !applied.contains(&moves_.at(rule.old_side));
  });
}

}  // namespace cxxremap
