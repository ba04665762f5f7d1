#include "remap/resolve/rewriting.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/lookup_name.h"
#include "remap/names/rules/rename_operands.h"
#include "remap/resolve/shared_warning.h"
#include "remap/support/for_each_range.h"

namespace cxxremap {
namespace {

RecordOutcome OutcomeOf(const Rewrite& rewrite, const Decision& decision) {
  if (rewrite.outcome == Rewrite::Outcome::kUnparseable ||
      rewrite.outcome == Rewrite::Outcome::kTooComplex) {
    return RecordOutcome::kUnparseable;
  }
  if (rewrite.spellings.empty()) return RecordOutcome::kNotRewritten;
  return decision.moves() ? RecordOutcome::kRenamed : RecordOutcome::kUnchanged;
}

// A function that becomes local is looked up with its file or a hash of that, which no rule gives.
bool LacksFile(Convention convention, std::string_view old_name, std::string_view name) {
  if (!IsInstrumentation(convention)) return false;
  const ProfileName parts = ProfileName::Split(name);
  return !parts.HasFile() && MangledLinkage(parts.symbol) == Linkage::kLocal &&
         MangledLinkage(ProfileName::Split(old_name).symbol) != Linkage::kLocal;
}

// Leaves in `spellings` all those that are of use, the likeliest first.
Rewrite Respell(const Rewriter& rewriter, Convention convention, std::string_view name) {
  Rewrite rewrite = rewriter.Apply(name);
  std::vector<std::string>& spellings = rewrite.spellings;
  if (spellings.empty() && rewrite.settled()) spellings.push_back(std::move(rewrite.name));
  llvm::erase_if(spellings,
                 [&](const std::string& each) { return LacksFile(convention, name, each); });
  if (convention == Convention::kSamplesWithoutUniq) {
    for (std::string& each : spellings) each = WithNumber(each, kUniqMarker, "");
  }
  if (const auto same = llvm::find(spellings, name); same != spellings.end()) {
    std::swap(*same, spellings.front());
  }
  return rewrite;
}

// The names that one rule moves.
struct Moved {
  std::vector<uint32_t> all;
  std::vector<std::pair<uint32_t, uint32_t>> doubled;  // With the name that each moves onto.
  size_t with_one_body = 0;
  bool by_rename = false;
};

}  // namespace

bool NeedsRewriting(const Decision& decision) {
  const bool unmatched =
      decision.outcome == RecordOutcome::kNotFound || decision.outcome == RecordOutcome::kAmbiguous;
  return unmatched && !decision.in_new_build() && decision.joins == Decision::kNone;
}

void RewriteNames(const Rewriter& rewriter, Convention convention, bool sets_outcome,
                  Decisions& decisions, llvm::BumpPtrAllocator& arena,
                  std::vector<std::string>& warnings) {
  std::mutex mutex;
  std::vector<std::pair<uint32_t, std::string>> failures;
  ForEachPosition(decisions.list.size(), [&](size_t i) {
    Decision& decision = decisions.list[i];
    if (!NeedsRewriting(decision)) return;
    const Rewrite rewrite = Respell(rewriter, convention, decision.old_name);
    const std::lock_guard lock(mutex);
    for (const std::string& spelling : rewrite.spellings) {
      if (spelling == decision.old_name) continue;
      const std::string_view kept = llvm::StringRef(spelling).copy(arena);
      if (&spelling == &rewrite.spellings.front()) {
        decision.new_name = kept;
      } else {
        decisions.aliases.emplace_back(i, kept);
      }
    }
    if (!sets_outcome) return;
    decision.outcome = OutcomeOf(rewrite, decision);
    decision.one_of_several = !rewrite.settled();
    if (decision.outcome != RecordOutcome::kNotRewritten) return;
    if (!rewrite.rule.empty())
      failures.emplace_back(i, "a rule allows several spellings (" + rewrite.rule + ")");
    if (rewrite.settled())
      failures.emplace_back(i, "it becomes local to a file that no rule names");
  });
  std::sort(decisions.aliases.begin(), decisions.aliases.end());
  std::sort(failures.begin(), failures.end());

  std::map<std::string, SharedWarning> by_cause;
  for (const auto& [i, cause] : failures) by_cause[cause].Add(decisions.list[i].old_name);
  for (const auto& [cause, names] : by_cause)
    names.Warn("not rewritten, because " + cause, warnings);
}

void AddUpOrHoldDoubled(const RuleSet& rules, const CanAddUp& have_one_body, bool has_body_hashes,
                        Decisions& decisions, std::vector<std::string>& warnings) {
  std::vector<Decision>& list = decisions.list;
  NameMap<uint32_t> staying;
  for (uint32_t i = 0; i < list.size(); ++i) {
    if (!list[i].moves()) staying.emplace(list[i].old_name, i);
  }
  if (llvm::none_of(list, [&](const Decision& each) {
        return each.moves() && staying.contains(each.new_name);
      })) {
    return;
  }

  // By the scope or function that a `rename` moves. Other kinds of change count as one.
  std::vector<Moved> changes;
  absl::flat_hash_map<RenameOperands::Operand, size_t> positions;
  for (uint32_t i = 0; i < list.size(); ++i) {
    if (!list[i].moves()) continue;
    const std::optional<RenameOperands::Operand> scope =
        rules.renames().MovedScopeOf(list[i].old_name);
    const auto [position, is_new] =
        positions.try_emplace(scope.value_or(kNoFingerprint), changes.size());
    Moved& moved = is_new ? changes.emplace_back() : changes[position->second];
    moved.by_rename = scope.has_value();
    moved.all.push_back(i);
    if (const auto other = staying.find(list[i].new_name); other != staying.end()) {
      moved.doubled.emplace_back(i, other->second);
      moved.with_one_body += have_one_body(i, other->second) ? 1 : 0;
    }
  }

  SharedWarning added;
  SharedWarning held;
  for (const Moved& moved : changes) {
    if (moved.doubled.empty()) continue;
    // In a merged profile nearly every function is there twice, and its hashes show it alike.
    constexpr size_t kConvincing = 3;
    const bool is_merged = has_body_hashes && moved.with_one_body >= kConvincing &&
                           moved.with_one_body * 10 >= moved.all.size() * 9;
    for (const auto& [i, other] : moved.doubled) {
      const bool only_file_moved = ProfileName::Split(list[i].old_name).symbol ==
                                   ProfileName::Split(list[other].old_name).symbol;
      if (!(is_merged || only_file_moved) || !have_one_body(i, other)) continue;
      list[i].joins = other;
      added.Add(list[i].old_name);
    }
    if (!is_merged && moved.by_rename) {
      for (const uint32_t i : moved.all) {
        list[i] = {list[i].old_name, list[i].old_name, RecordOutcome::kAmbiguous};
        held.Add(list[i].old_name);
      }
    }
  }
  llvm::erase_if(decisions.aliases, [&](const auto& alias) {
    return list[alias.first].outcome == RecordOutcome::kAmbiguous;
  });
  added.Warn(
      "added to the same function under its new name, as the profile seems merged across the "
      "change",
      warnings);
  held.Warn(
      "not moved, as the profile has the new names too, and so seems to be from after the change "
      "(--to NEW would tell)",
      warnings);
}

}  // namespace cxxremap
