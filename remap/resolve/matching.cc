#include "remap/resolve/matching.h"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/table.h"
#include "remap/resolve/shared_warning.h"
#include "remap/support/for_each_range.h"

namespace cxxremap {
namespace {

RecordOutcome WhyUnmatched(Outcome outcome) {
  if (outcome == Outcome::kAmbiguous) return RecordOutcome::kAmbiguous;
  return outcome == Outcome::kMissing ? RecordOutcome::kNotFound : RecordOutcome::kUnparseable;
}

std::vector<std::string_view> OldNamesOf(const Decisions& decisions) {
  std::vector<std::string_view> names;
  names.reserve(decisions.list.size());
  for (const Decision& decision : decisions.list) names.push_back(decision.old_name);
  return names;
}

class Matcher {
 public:
  Matcher(const NewBuild& build, Decisions& decisions, llvm::BumpPtrAllocator& arena)
      : build_(build),
        table_(Index::Table::Of(build.index())),
        mapping_(build.index(), OldNamesOf(decisions), Threads::kAll),
        decisions_(decisions),
        arena_(arena) {}

  void TakeMatches() {
    ForEachPosition(mapping_.size(), [this](size_t i) {
      const Match match = mapping_.match(i);
      decisions_.list[i].outcome = WhyUnmatched(match.outcome);
      if (!match.found()) return;
      decisions_.list[i].outcome = RecordOutcome::kNotFound;
      if (IsProven(i, match)) Take(i, match.position);
    });
    std::sort(decisions_.aliases.begin(), decisions_.aliases.end());
  }

  // Gives a second chance to the names that lost to a rival, or had several candidates.
  void TakeLeftovers(const CanAddUp& can_add_up) {
    if (build_.extent() != NewBuild::Extent::kWhole || table_.reused_names() != nullptr) return;
    std::vector<uint32_t> owners;  // Of each new name.
    for (uint32_t i = 0; i < mapping_.size(); ++i) {
      const Outcome outcome = mapping_.match(i).outcome;
      if (outcome != Outcome::kMissing && outcome != Outcome::kAmbiguous) continue;
      if (owners.empty()) owners = Owners();
      if (outcome == Outcome::kMissing) {
        JoinNewerName(i, owners, can_add_up);
      } else {
        TakeAnyCandidate(i, owners);
      }
    }
  }

  void Warn(std::vector<std::string>& warnings) const {
    if (table_.reused_names() == nullptr) return;
    SharedWarning reused;
    for (size_t i = 0; i < mapping_.size(); ++i) {
      if (mapping_.match(i).name_reused) reused.Add(mapping_.old_name(i));
    }
    reused.Warn(kReusedRemark, warnings);
  }

 private:
  // The index lets a missing file pass if no other name has the symbol, which one module cannot
  // show. There it takes a rule that changes the linkage.
  bool IsProven(size_t i, const Match& match) const {
    if (build_.extent() == NewBuild::Extent::kWhole || match.outcome == Outcome::kExact)
      return true;
    const std::string_view old_name = mapping_.old_name(i);
    return table_.AreFromOneFile(old_name, match.name) ||
           MangledLinkage(ProfileName::Split(old_name).symbol) !=
               MangledLinkage(ProfileName::Split(match.name).symbol);
  }

  std::optional<std::string> Spell(uint32_t i, uint32_t position) const {
    const NewName& found = build_.names()[position];
    return LookupName(build_.convention(), ProfileName::Split(mapping_.old_name(i)),
                      ProfileName::Split(found.name), found.evidence, table_.uniqs().forward());
  }

  void Take(uint32_t i, uint32_t position) {
    Decision& decision = decisions_.list[i];
    const NewName& found = build_.names()[position];
    const std::optional<std::string> name =
        found.name == decision.old_name ? std::nullopt : Spell(i, position);
    const bool is_known = found.name == decision.old_name || name;
    decision.verbatim = is_known && (!name || *name == found.name);
    if (decision.verbatim) {
      decision.new_name = found.name;
    } else if (name) {
      decision.new_name = Keep(*name);
    }
    decision.outcome = decision.moves() ? RecordOutcome::kRenamed : RecordOutcome::kUnchanged;
    decision.position = position;

    if (found.may_be_local || !is_known) OfferInFile(i, found, ProfileName::Split(found.name).file);
    if (!found.other_file.empty()) OfferInFile(i, found, found.other_file);
    if (is_known) return;
    // It has become local, to a file whose path nothing gives.
    decision.outcome = RecordOutcome::kAmbiguous;
    decision.new_name = Keep(BareName(found.name));
  }

  void OfferInFile(uint32_t i, const NewName& found, std::string_view file) {
    if (file.empty()) return;
    ProfileName parts = ProfileName::Split(found.name);
    const std::string suffixes = WithoutModuleHash(parts.suffixes);
    parts = {file, build_.convention() == Convention::kIr ? ';' : ':', false, parts.symbol,
             suffixes};
    Offer(i, parts.Join());
  }

  void Offer(uint32_t i, const std::string& alias) {
    if (alias == decisions_.list[i].new_name) return;
    const std::string_view kept = Keep(alias);
    const std::lock_guard lock(mutex_);
    decisions_.aliases.emplace_back(i, kept);
  }

  std::string_view Keep(std::string_view name) {
    const std::lock_guard lock(mutex_);
    return llvm::StringRef(name).copy(arena_);
  }

  std::vector<uint32_t> Owners() const {
    std::vector<uint32_t> owners(table_.size() + 1, Decision::kNone);
    for (uint32_t i = 0; i < mapping_.size(); ++i) {
      if (decisions_.list[i].in_new_build()) owners[decisions_.list[i].position] = i;
    }
    return owners;
  }

  // A profile that was merged across a rename has the function under its new name as well.
  void JoinNewerName(uint32_t i, const std::vector<uint32_t>& owners, const CanAddUp& can_add_up) {
    const Match match = build_.index().Find(mapping_.old_name(i));
    if (!match.found() || owners[match.position] == Decision::kNone) return;
    const uint32_t owner = owners[match.position];
    if (!decisions_.list[owner].moves() && can_add_up(i, owner) &&
        Spell(i, match.position) == decisions_.list[owner].new_name) {
      decisions_.list[i].joins = owner;
    }
  }

  // Which candidate it is does not matter if they differ only in what the reader never sees, or in
  // what the profile never told apart.
  void TakeAnyCandidate(uint32_t i, const std::vector<uint32_t>& owners) {
    const ClassMember old_name(mapping_.old_name(i), i, table_.rules().equivalences());
    std::vector<std::pair<std::string, uint32_t>> choices;
    std::string_view symbol;
    for (const uint32_t position : table_.ClassOf(old_name.name, kMaxCandidates)) {
      const ClassMember candidate(table_.name(position), position, table_.rules().equivalences());
      if (old_name.has_file() && candidate.has_file() && !SameFile(old_name, candidate)) continue;
      const std::optional<std::string> name = Spell(i, position);
      if (!name || (!symbol.empty() && candidate.parts.symbol != symbol)) return;
      symbol = candidate.parts.symbol;
      const uint32_t owner = owners[position];
      if (owner == Decision::kNone || decisions_.list[owner].new_name != *name) {
        choices.emplace_back(*name, position);
      }
    }
    if (choices.empty()) return;
    const auto is_first = [&](const auto& choice) { return choice.first == choices.front().first; };
    const bool covered_them_all =
        !IsInstrumentation(build_.convention()) && old_name.name == old_name.parts.symbol;
    if (!covered_them_all && !llvm::all_of(choices, is_first)) return;
    // A suffix that changes with the order of linking may have gone to another function.
    if (Suffixes::Parse(old_name.parts.suffixes).lto_priv) return;

    Take(i, choices.front().second);
    decisions_.list[i].verbatim = false;
    for (const auto& choice : choices) Offer(i, choice.first);
  }

  const NewBuild& build_;
  const Index::Table& table_;
  const Mapping mapping_;
  Decisions& decisions_;
  llvm::BumpPtrAllocator& arena_;
  std::mutex mutex_;  // For the arena and the aliases.
};

}  // namespace

void MatchNames(const NewBuild& new_build, const CanAddUp& can_add_up, Decisions& decisions,
                llvm::BumpPtrAllocator& arena, std::vector<std::string>& warnings) {
  Matcher matcher(new_build, decisions, arena);
  matcher.TakeMatches();
  matcher.TakeLeftovers(can_add_up);
  matcher.Warn(warnings);
}

}  // namespace cxxremap
