#include "remap/names/index/table.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "remap/names/name_map.h"
#include "remap/support/for_each_range.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"

namespace cxxremap {
namespace {

Outcome WhyMissing(Parsed::Status status) {
  if (status == Parsed::Status::kOk) return Outcome::kMissing;
  return status == Parsed::Status::kTooComplex ? Outcome::kTooComplex : Outcome::kUnparseable;
}

constexpr uint32_t kAbsent = PositionSet::kAbsent;

// Enough lookups for their cache misses to overlap.
constexpr size_t kTogether = 16;

constexpr SpellingHash kHashOf;

}  // namespace

Index::Table::Table(Rules rules, const std::vector<std::string_view>& names, Threads threads)
    : rules_(std::move(rules)),
      equivalences_(RuleSet::Of(rules_).equivalences()),
      entries_(OnLargePages<Entry>(names.size())),
      by_name_(names.size()),
      by_key_(names.size()) {
  std::vector<uint64_t> name_hashes(names.size());
  ForEachRange(names.size(), threads, [&](size_t begin, size_t end) {
    for (size_t position = begin; position < end; ++position) {
      const std::string_view name = names[position];
      const FamilyKey family = FamilyKey::Of(name, equivalences_);
      entries_[position] = {family.key,
                            name.data(),
                            static_cast<uint32_t>(name.size()),
                            static_cast<uint32_t>(position),
                            family.bare,
                            false};
      name_hashes[position] = kHashOf(name);
    }
  });
  Insert(name_hashes);
}

void Index::Table::Insert(const std::vector<uint64_t>& name_hashes) {
  absl::flat_hash_map<uint32_t, std::vector<Bearer>> crowded;
  for (uint32_t position = 0; position < entries_.size(); ++position) {
    if (const size_t ahead = position + kTogether; ahead < entries_.size()) {
      by_name_.Prefetch(name_hashes[ahead]);
      by_key_.Prefetch(entries_[ahead].key.Folded());
    }
    Entry& entry = entries_[position];
    const auto same_name = [&](uint32_t at) { return entries_[at].name() == entry.name(); };
    const auto same_key = [&](uint32_t at) { return entries_[at].key == entry.key; };
    if (by_name_.Insert(name_hashes[position], position, same_name) != position) continue;
    const uint32_t first = by_key_.Insert(entry.key.Folded(), position, same_key);
    if (first == position) continue;
    std::vector<Bearer>& members = crowded[first];
    if (members.empty()) members.emplace_back(entries_[first].name(), first, equivalences_);
    members.emplace_back(entry.name(), position, equivalences_);
    entry.family = first;
    entry.crowded = entries_[first].crowded = true;
  }
  for (auto& [first, members] : crowded) crowded_.try_emplace(first, std::move(members));
}

inline uint32_t Index::Table::FindName(std::string_view name, uint64_t hash) const {
  return by_name_.Find(hash, [&](uint32_t at) { return name == entries_[at].name(); });
}

std::optional<uint32_t> Index::Table::PositionOf(std::string_view name) const {
  const uint32_t position = FindName(name, kHashOf(name));
  return position != kAbsent ? std::optional(position) : std::nullopt;
}

inline Index::Table::Probe Index::Table::Exact(uint32_t position) const {
  return {{position, Outcome::kExact}, entries_[position].family, entries_[position].crowded};
}

// Right for any name, since one that is unchanged has the key of its double.
inline Index::Table::Probe Index::Table::LookByKey(std::string_view old_name,
                                                   const FamilyKey& family) const {
  const uint32_t first = by_key_.Find(family.key.Folded(),
                                      [&](uint32_t at) { return entries_[at].key == family.key; });
  if (first == kAbsent) return {{0, WhyMissing(family.status)}, kNoFamily, false};
  const Entry& entry = entries_[first];
  if (entry.crowded) return {{}, first, true};
  if (entry.name() == old_name) return Exact(first);
  if (!entry.bare && !family.bare) {
    // Between sole bearers, only two different files stand in the way.
    const Bearer own(old_name, 0, equivalences_);
    const Bearer other(entry.name(), first, equivalences_);
    if (own.has_file() && other.has_file() && !SameFile(own, other)) return {{}, first, false};
  }
  return {{first, Outcome::kRemapped}, first, false};
}

Index::Table::Probe Index::Table::Look(std::string_view old_name) const {
  // Renamed names come in runs, and within one a search by spelling is wasted.
  constexpr uint64_t kRun = 8;
  thread_local uint64_t changed_in_a_row = 0;
  const uint32_t same = changed_in_a_row < kRun ? FindName(old_name, kHashOf(old_name)) : kAbsent;
  const Probe probe =
      same != kAbsent ? Exact(same) : LookByKey(old_name, FamilyKey::Of(old_name, equivalences_));
  changed_in_a_row = probe.verdict.outcome == Outcome::kExact ? 0 : changed_in_a_row + 1;
  return probe;
}

inline void Index::Table::PrefetchEntry(uint32_t position) const {
  if (position != kAbsent) Prefetch(&entries_[position]);
}

void Index::Table::FindNames(const std::string_view* names, size_t count,
                             uint32_t* positions) const {
  std::array<uint64_t, kTogether> hashes;
  for (size_t i = 0; i < count; ++i) by_name_.Prefetch(hashes[i] = kHashOf(names[i]));
  for (size_t i = 0; i < count; ++i) PrefetchEntry(positions[i] = by_name_.Guess(hashes[i]));
  for (size_t i = 0; i < count; ++i) {
    if (positions[i] != kAbsent) PrefetchText(entries_[positions[i]].name());
  }
  for (size_t i = 0; i < count; ++i) positions[i] = FindName(names[i], hashes[i]);
}

void Index::Table::LookAll(const std::string_view* old_names, size_t count, Probe* probes) const {
  bool any_unchanged = true;  // In the last batch.
  for (size_t start = 0; start < count; start += kTogether) {
    const size_t size = std::min(kTogether, count - start);
    const std::string_view* names = old_names + start;
    std::array<uint32_t, kTogether> same;
    same.fill(kAbsent);
    if (any_unchanged) FindNames(names, size, same.data());

    std::array<FamilyKey, kTogether> keys;
    for (size_t i = 0; i < size; ++i) {
      if (same[i] != kAbsent) continue;
      keys[i] = FamilyKey::Of(names[i], equivalences_);
      by_key_.Prefetch(keys[i].key.Folded());
    }
    for (size_t i = 0; i < size; ++i) {
      if (same[i] == kAbsent) PrefetchEntry(by_key_.Guess(keys[i].key.Folded()));
    }
    any_unchanged = false;
    for (size_t i = 0; i < size; ++i) {
      probes[start + i] = same[i] != kAbsent ? Exact(same[i]) : LookByKey(names[i], keys[i]);
      any_unchanged |= probes[start + i].verdict.outcome == Outcome::kExact;
    }
  }
}

std::vector<Verdict> Index::Table::Decide(const std::vector<std::string_view>& old_names,
                                          uint32_t family) const {
  if (entries_[family].crowded) return arbiter().Decide(old_names, crowded_.at(family));
  return arbiter().Decide(old_names,
                          Family({Bearer(entries_[family].name(), family, equivalences_)}));
}

std::vector<std::string_view> Index::Table::MembersOf(uint32_t family) const {
  if (!entries_[family].crowded) return {entries_[family].name()};
  std::vector<std::string_view> names;
  for (const Bearer& member : crowded_.at(family).members()) names.push_back(member.name);
  return names;
}

const Arbiter& Index::Table::arbiter() const {
  std::call_once(arbiter_made_, [this] {
    arbiter_ = std::make_unique<Arbiter>(RuleSet::Of(rules_));
    for (const Entry& entry : entries_) {
      if (entry.bare || entry.name().find(kUniqMarker) == std::string_view::npos) continue;
      arbiter_->AddKnownFile(ProfileName::Split(entry.name()).file);
    }
  });
  return *arbiter_;
}

}  // namespace cxxremap
