#include "remap/resolve/matching.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/edits/siblings.h"
#include "remap/names/index/table.h"
#include "remap/names/itanium/numbered.h"
#include "remap/names/name_map.h"
#include "remap/resolve/shared_warning.h"
#include "remap/support/for_each_range.h"
#include "remap/symbols/symbols.h"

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

BodyHashes HashesOf(const NewBuild& build, const OldHash& old_hash) {
  if (!build.has_body_hashes()) return {};
  return {[&](uint32_t position) {
            const std::optional<uint64_t> hash = old_hash(position);
            return hash ? BodyHashes::List{ComparableHash(build.convention(), *hash)}
                        : BodyHashes::List();
          },
          [&](uint32_t position) {
            BodyHashes::List hashes;
            for (const uint64_t hash : build.BodyHashes(position)) {
              hashes.push_back(ComparableHash(build.convention(), hash));
            }
            return hashes;
          }};
}

class Matcher {
 public:
  Matcher(const NewBuild& build, BodyHashes hashes, Decisions& decisions,
          llvm::BumpPtrAllocator& arena)
      : build_(build),
        table_(Index::Table::Of(build.index())),
        hashes_(std::move(hashes)),
        old_names_(OldNamesOf(decisions)),
        verdicts_(table_.MatchAll(old_names_, Threads::kAll, hashes_)),
        decisions_(decisions),
        arena_(arena) {}

  void TakeMatches() {
    ForEachPosition(old_names_.size(), [this](size_t i) {
      const Match match = table_.MatchOf(verdicts_[i]);
      decisions_.list[i].outcome = WhyUnmatched(match.outcome);
      if (!match.found()) return;
      decisions_.list[i].outcome = RecordOutcome::kNotFound;
      if (IsProven(i, match)) Take(i, match.position);
    });
    std::sort(decisions_.aliases.begin(), decisions_.aliases.end());
  }

  // Gives a second chance to the names that lost to a rival, or had several candidates.
  void TakeLeftovers(const CanAddUp& can_add_up) {
    if (!build_.is_whole() || table_.reused_names() != nullptr) return;
    std::vector<uint32_t> owners;  // Of each new name.
    for (uint32_t i = 0; i < old_names_.size(); ++i) {
      const Outcome outcome = verdicts_[i].outcome;
      if (outcome != Outcome::kMissing && outcome != Outcome::kAmbiguous) continue;
      if (owners.empty()) owners = Owners();
      if (outcome == Outcome::kMissing) {
        JoinNewerName(i, owners, can_add_up);
      } else {
        TakeAnyCandidate(i, owners);
      }
    }
  }

  // Where a lambda came or went, the name of a later one may now be another's. Such a record stays
  // with that name, since the compiler would take it anyway, but is not said to fit.
  void DoubtChangedSiblings() {
    const bool lists_all = build_.is_whole() && IsInstrumentation(build_.convention());
    if (!lists_all || !hashes_.known() || !HasNumberedLeftover()) return;
    const Renumberer renumberer(table_.rules(), Direction::kOldToNew);
    for (const ChangedSiblings& siblings :
         FindChangedSiblings(table_.rules(), renumberer, old_names_, build_.Spellings(), hashes_,
                             Reordered::kIgnored)) {
      for (const auto& [number, sibling] : siblings.by_old_number) {
        if (sibling.new_number == number) continue;
        for (const uint32_t i : sibling.mentions) {
          if (Fits(decisions_.list[i].outcome))
            decisions_.list[i].outcome = RecordOutcome::kAmbiguous;
        }
      }
    }
  }

  void Warn(std::vector<std::string>& warnings) const {
    if (table_.reused_names() == nullptr) return;
    SharedWarning reused;
    for (size_t i = 0; i < old_names_.size(); ++i) {
      if (verdicts_[i].name_reused) reused.Add(old_names_[i]);
    }
    reused.Warn(kReusedRemark, warnings);
  }

 private:
  bool HasNumberedLeftover() const {
    const std::vector<uint32_t> owners = Owners();
    for (uint32_t position = 0; position < table_.size(); ++position) {
      if (owners[position] == Decision::kNone && MayHaveNumbers(table_.name(position))) return true;
    }
    return llvm::any_of(decisions_.list, [](const Decision& each) {
      return !each.in_new_build() && MayHaveNumbers(each.old_name);
    });
  }

  // The index matches "a.cc;f" with "f" if no other name has that symbol. One module cannot show
  // that none has, so there such a match counts only if a rule changes the function's linkage.
  bool IsProven(size_t i, const Match& match) const {
    if (build_.is_whole() || match.outcome == Outcome::kExact) return true;
    // Nor can it show that an overload is gone, so the compiler must have a hash to check.
    if (verdicts_[i].as_leftover && !IsInstrumentation(build_.convention())) return false;
    const std::string_view old_name = old_names_[i];
    return table_.AreFromOneFile(old_name, match.name) ||
           MangledLinkage(ProfileName::Split(old_name).symbol) !=
               MangledLinkage(ProfileName::Split(match.name).symbol);
  }

  std::optional<std::string> Spell(uint32_t i, uint32_t position) const {
    const NewName& found = build_.names()[position];
    return LookupName(build_.convention(), ProfileName::Split(old_names_[i]),
                      ProfileName::Split(found.name), found.known, table_.uniqs().forward());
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
    parts.SetFile(file, build_.convention());
    parts.underscore = false;
    parts.suffixes = suffixes;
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
    for (uint32_t i = 0; i < old_names_.size(); ++i) {
      if (decisions_.list[i].in_new_build()) owners[decisions_.list[i].position] = i;
    }
    return owners;
  }

  // A profile that was merged across a rename has the function under its new name as well.
  void JoinNewerName(uint32_t i, const std::vector<uint32_t>& owners, const CanAddUp& can_add_up) {
    const Match match = table_.MatchOf(table_.MatchByKey(old_names_[i]));
    if (!match.found() || owners[match.position] == Decision::kNone) return;
    const uint32_t owner = owners[match.position];
    if (!decisions_.list[owner].moves() && can_add_up(i, owner) &&
        Spell(i, match.position) == decisions_.list[owner].new_name) {
      decisions_.list[i].joins = owner;
    }
  }

  // An ambiguous name can still be matched if the choice makes no difference: the candidates would
  // all be written alike, or the old record already held the samples of them all.
  void TakeAnyCandidate(uint32_t i, const std::vector<uint32_t>& owners) {
    const ClassMember old_name(old_names_[i], i, table_.rules().equivalences());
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
  const BodyHashes hashes_;
  const std::vector<std::string_view> old_names_;
  const std::vector<Verdict> verdicts_;
  Decisions& decisions_;
  llvm::BumpPtrAllocator& arena_;
  std::mutex mutex_;  // For the arena and the aliases.
};

// "a.cc;Blend<int>" gives "b.cc;Mix<int>", if the rules moved its file and renamed it so.
std::string OldPlainName(const NewName& function, const Rewriter& backward) {
  const size_t start = function.name.size() - AfterFile(function.name).size();
  const std::string_view file = function.name.substr(0, start);
  const std::string_view arguments =
      function.name.substr(std::min(function.name.find('<', start), function.name.size()));
  const Rewrite old = backward.Apply(std::string(file).append(function.stand_in));
  if (old.outcome != Rewrite::Outcome::kRewritten) return std::string(function.name);
  const size_t old_start = old.name.size() - AfterFile(old.name).size();
  return old.name.substr(0, old_start) + PlainNameOf(old.name.substr(old_start)).append(arguments);
}

}  // namespace

void MatchNames(const NewBuild& new_build, const CanAddUp& can_add_up, const OldHash& old_hash,
                Decisions& decisions, llvm::BumpPtrAllocator& arena,
                std::vector<std::string>& warnings) {
  Matcher matcher(new_build, HashesOf(new_build, old_hash), decisions, arena);
  matcher.TakeMatches();
  matcher.TakeLeftovers(can_add_up);
  matcher.DoubtChangedSiblings();
  matcher.Warn(warnings);
}

void TakePartners(const OutlineVerdicts& verdicts, const std::vector<std::string_view>& names,
                  const NewBuild& new_build, Decisions& decisions) {
  const Index::Table& table = Index::Table::Of(new_build.index());
  // A sample profile has no file in a name, although the new build's name may have one.
  NameMap<uint32_t> without_files;
  if (IsSamples(new_build.convention()) && !verdicts.partners.empty()) {
    for (const auto [position, each] : llvm::enumerate(new_build.names()))
      without_files.try_emplace(AfterFile(each.name), position);
  }
  for (auto [name, decision] : llvm::zip(names, decisions.list)) {
    const auto partner = verdicts.partners.find(name);
    if (partner == verdicts.partners.end()) continue;
    const RecordOutcome why_unmatched =
        Fits(decision.outcome) ? RecordOutcome::kNotFound : decision.outcome;
    decision = {decision.old_name, decision.old_name, why_unmatched};
    if (partner->second.empty()) continue;
    if (const auto bare = without_files.find(partner->second); bare != without_files.end()) {
      decision = {decision.old_name, bare->first, RecordOutcome::kEstimated, bare->second};
    } else if (const auto position = table.PositionOf(WithSemicolon(partner->second))) {
      decision = {decision.old_name, table.name(*position), RecordOutcome::kEstimated, *position};
    }
  }
  llvm::erase_if(decisions.aliases,
                 [&](const auto& alias) { return verdicts.partners.contains(names[alias.first]); });
}

void MatchPlainNames(const NewBuild& build, const Rewriter& backward, Decisions& decisions) {
  // For each old name, the new ones and their positions in the build.
  absl::flat_hash_map<std::string, std::map<std::string_view, uint32_t>> successors;
  const std::vector<NewName>& names = build.names();
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (names[i].stand_in.empty()) continue;
    successors[OldPlainName(names[i], backward)].emplace(names[i].name, i);
  }
  if (successors.empty()) return;
  // A C function, for one, keeps its plain name whatever becomes of a namesake in a namespace.
  for (uint32_t i = 0; i < names.size(); ++i) {
    const auto found = successors.find(std::string(names[i].name));
    if (names[i].stand_in.empty() && found != successors.end()) {
      found->second.emplace(names[i].name, i);
    }
  }

  NameMap<uint32_t> owners;  // The decision that has each new name.
  std::vector<uint32_t> renamed;
  for (uint32_t i = 0; i < decisions.list.size(); ++i) {
    Decision& decision = decisions.list[i];
    if (const auto found = successors.find(std::string(decision.old_name));
        found != successors.end()) {
      const auto same = found->second.find(decision.old_name);
      const auto [name, position] = *(same != found->second.end() ? same : found->second.begin());
      for (const auto& other : found->second) {
        if (other.first != name) decisions.aliases.emplace_back(i, other.first);
      }
      if (name != decision.old_name) {
        decision = {decision.old_name, name, RecordOutcome::kRenamed, position};
        renamed.push_back(i);
        continue;
      }
    }
    if (decision.in_new_build() && decision.joins == Decision::kNone) {
      owners.emplace(decision.new_name, i);
    }
  }
  // Sharing a plain name is no collision.
  for (const uint32_t i : renamed) {
    const auto [owner, is_first] = owners.emplace(decisions.list[i].new_name, i);
    if (!is_first) decisions.list[i].joins = owner->second;
  }
}

}  // namespace cxxremap
