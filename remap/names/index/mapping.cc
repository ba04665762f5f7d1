#include <mutex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/index.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/lookup_name.h"
#include "remap/names/index/table.h"
#include "remap/support/for_each_range.h"
#include "remap/support/large_pages.h"

namespace cxxremap {

struct Mapping::State {
  struct Hashed {
    uint64_t new_hash;
    uint32_t position;
  };

  std::shared_ptr<const Index::Table> table;
  std::vector<std::string_view> names;
  std::vector<Verdict> verdicts;

  mutable std::once_flag hashed;
  mutable absl::flat_hash_map<uint64_t, Hashed> by_hash;

  const Hashed* FindHash(uint64_t old_hash, const Mapping& mapping) const {
    std::call_once(hashed, [&] {
      by_hash.reserve(names.size());
      for (uint32_t i = 0; i < names.size(); ++i) {
        const uint64_t hash = NameHash(names[i]);
        const bool remapped = verdicts[i].outcome == Outcome::kRemapped;
        by_hash.try_emplace(hash, Hashed{remapped ? NameHash(mapping.ProfileName(i)) : hash, i});
      }
    });
    const auto found = by_hash.find(old_hash);
    return found != by_hash.end() ? &found->second : nullptr;
  }
};

std::vector<Verdict> Index::Table::MatchAll(const std::vector<std::string_view>& old_names,
                                            Threads threads, const BodyHashes& hashes) const {
  if (matches_by_key_alone()) return MatchAllByKey(old_names, threads);
  llvm::BumpPtrAllocator arena;
  const std::vector<std::string_view> renumbered = Renumbered(old_names, arena);
  std::vector<Verdict> verdicts = MatchAllByKey(renumbered, threads);
  if (leftover_matcher_ != nullptr) leftover_matcher_->Match(renumbered, hashes, verdicts);
  for (size_t i = 0; i < old_names.size(); ++i) {
    if (!verdicts[i].found()) continue;
    const bool same = name(verdicts[i].position) == old_names[i];
    verdicts[i].outcome = same ? Outcome::kExact : Outcome::kRemapped;
  }
  return verdicts;
}

// The names after the `renumber` rules. That of a lambda which was removed becomes empty.
std::vector<std::string_view> Index::Table::Renumbered(
    const std::vector<std::string_view>& old_names, llvm::BumpPtrAllocator& arena) const {
  std::vector<std::string_view> names = old_names;
  if (!renumberer_) return names;
  const std::optional<Rules> pending = renumberer_->StillToApply(old_names);
  std::optional<Renumberer> only_pending;
  if (pending) only_pending.emplace(RuleSet::Of(*pending), Direction::kOldToNew);
  const Renumberer& renumberer = only_pending ? *only_pending : *renumberer_;
  for (size_t i = 0; i < names.size() && !renumberer.empty(); ++i) {
    const Rewrite moved = renumberer.Apply(names[i]);
    if (moved.outcome == Rewrite::Outcome::kUnchanged) continue;
    names[i] = moved.settled() ? llvm::StringRef(moved.name).copy(arena) : "";
  }
  return names;
}

std::vector<Verdict> Index::Table::MatchAllByKey(const std::vector<std::string_view>& names,
                                                 Threads threads) const {
  if (reused_names_ != nullptr) return reused_names_->Match(names, threads);
  std::vector<Probe> probes = OnLargePages<Probe>(names.size());
  ForEachRange(names.size(), threads == Threads::kAll, [&](size_t begin, size_t end) {
    FindAll(names.data() + begin, end - begin, probes.data() + begin);
  });

  constexpr uint32_t kNobody = ~uint32_t{0};
  constexpr uint32_t kDisputed = kNobody - 1;
  std::vector<uint32_t> claimant(size(), kNobody);  // By first member.
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> disputes;

  std::vector<Verdict> verdicts;
  verdicts.reserve(names.size());
  for (uint32_t position = 0; position < names.size(); ++position) {
    const Probe& probe = probes[position];
    verdicts.push_back(probe.verdict);
    if (probe.first_member == kNoClass) continue;
    uint32_t& earlier = claimant[probe.first_member];
    if (earlier == kNobody && !probe.tied) {
      earlier = position;
      continue;
    }
    std::vector<uint32_t>& positions = disputes[probe.first_member];
    if (earlier < kDisputed) positions.push_back(earlier);
    positions.push_back(position);
    earlier = kDisputed;
  }
  for (const auto& [first_member, positions] : disputes) {
    std::vector<std::string_view> distinct;
    absl::flat_hash_map<std::string_view, size_t> indexes;
    for (const uint32_t position : positions) {
      if (indexes.try_emplace(names[position], distinct.size()).second)
        distinct.push_back(names[position]);
    }
    const std::vector<Verdict> decided = Decide(distinct, first_member);
    for (const uint32_t at : positions) verdicts[at] = decided[indexes[names[at]]];
  }
  return verdicts;
}

Mapping::Mapping(const Index& index, std::vector<std::string_view> old_names, Threads threads) {
  auto state = std::make_shared<State>();
  state->table = index.table_;
  state->names = std::move(old_names);
  state->verdicts = state->table->MatchAll(state->names, threads);
  state_ = std::move(state);
}

size_t Mapping::size() const { return state_->names.size(); }

std::string_view Mapping::old_name(size_t position) const { return state_->names[position]; }

Match Mapping::match(size_t position) const {
  return state_->table->MatchOf(state_->verdicts[position]);
}

std::string Mapping::ProfileName(size_t position) const {
  const Match found = match(position);
  const std::string_view name = old_name(position);
  if (found.outcome != Outcome::kRemapped) return std::string(name);
  return LookupName(cxxremap::ProfileName::Split(name), cxxremap::ProfileName::Split(found.name),
                    state_->table->uniqs().forward())
      .value_or(std::string(found.name));
}

std::optional<size_t> Mapping::PositionOf(uint64_t old_hash) const {
  const State::Hashed* hashed = state_->FindHash(old_hash, *this);
  if (hashed == nullptr) return std::nullopt;
  return hashed->position;
}

std::optional<uint64_t> Mapping::NewHash(uint64_t old_hash) const {
  const State::Hashed* hashed = state_->FindHash(old_hash, *this);
  if (hashed == nullptr || !match(hashed->position).found()) return std::nullopt;
  return hashed->new_hash;
}

}  // namespace cxxremap
