#include "remap/index/table.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "remap/index/for_each_range.h"

namespace cxxremap {
namespace {

Outcome WhyMissing(Parsed::Status status) {
  if (status == Parsed::Status::kOk) return Outcome::kMissing;
  return status == Parsed::Status::kTooComplex ? Outcome::kTooComplex : Outcome::kUnparseable;
}

// Lookups land all over the entries, and with small pages each would miss the TLB as well.
template <typename T>
std::vector<T> OnLargePages(size_t size) {
  std::vector<T> items;
  items.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr size_t kLargePage = size_t{2} << 20;
  void* start = items.data();
  size_t bytes = size * sizeof(T);
  if (std::align(kLargePage, kLargePage, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
  items.resize(size);
  return items;
}

}  // namespace

Index::Table::Table(Rules rules, const std::vector<std::string_view>& names, Threads threads)
    : rules_(std::move(rules)),
      equivalences_(RuleSet::Of(rules_).equivalences()),
      entries_(OnLargePages<Entry>(names.size())),
      by_name_(0, ByName{entries_.data()}, ByName{entries_.data()}),
      by_key_(0, ByKey{entries_.data()}, ByKey{entries_.data()}) {
  std::vector<size_t> name_hashes(names.size());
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
      name_hashes[position] = Hashed(name).hash;
    }
  });

  // In a loop of their own, the cache misses of successive insertions overlap.
  by_name_.reserve(names.size());
  by_key_.reserve(names.size());
  absl::flat_hash_map<uint32_t, std::vector<Bearer>> crowded;
  for (uint32_t position = 0; position < entries_.size(); ++position) {
    Entry& entry = entries_[position];
    const auto add = [position](const auto& construct) { construct(position); };
    if (*by_name_.lazy_emplace(HashedName{entry.name(), name_hashes[position]}, add) != position)
      continue;
    const auto [first, added] = by_key_.insert(position);
    if (added) continue;
    std::vector<Bearer>& members = crowded[*first];
    if (members.empty()) members.emplace_back(entries_[*first].name(), *first, equivalences_);
    members.emplace_back(entry.name(), position, equivalences_);
    entry.family = *first;
    entry.crowded = entries_[*first].crowded = true;
  }
  for (auto& [first, members] : crowded) crowded_.try_emplace(first, std::move(members));
}

Index::Table::Probe Index::Table::Look(std::string_view old_name) const {
  const HashedName hashed = Hashed(old_name);
  by_name_.prefetch(hashed);  // The slot too, which would otherwise wait for the control bytes.

  // Renamed names come in runs. Within one, parsing first lets that cache miss pass meanwhile.
  constexpr unsigned kRun = 8;
  thread_local unsigned renamed_in_a_row = 0;
  std::optional<Probe> same;
  if (renamed_in_a_row < kRun) same = LookByName(hashed);
  if (!same) {
    const FamilyKey family = FamilyKey::Of(old_name, equivalences_);
    by_key_.prefetch(family.key);
    if (renamed_in_a_row++ >= kRun) same = LookByName(hashed);
    if (!same) return LookByKey(old_name, family);
  }
  renamed_in_a_row = 0;
  return *same;
}

void Index::Table::LookAll(const std::string_view* old_names, size_t count, Probe* probes) const {
  constexpr size_t kTogether = 16;
  for (size_t start = 0; start < count; start += kTogether) {
    const size_t size = std::min(kTogether, count - start);
    std::array<HashedName, kTogether> hashed;
    for (size_t i = 0; i < size; ++i) by_name_.prefetch(hashed[i] = Hashed(old_names[start + i]));

    std::array<std::pair<size_t, FamilyKey>, kTogether> rest;
    size_t left = 0;
    for (size_t i = 0; i < size; ++i) {
      if (const std::optional<Probe> same = LookByName(hashed[i])) {
        probes[start + i] = *same;
      } else {
        rest[left++].first = start + i;
      }
    }
    for (size_t i = 0; i < left; ++i) {
      rest[i].second = FamilyKey::Of(old_names[rest[i].first], equivalences_);
      by_key_.prefetch(rest[i].second.key);
    }
    for (size_t i = 0; i < left; ++i)
      probes[rest[i].first] = LookByKey(old_names[rest[i].first], rest[i].second);
  }
}

inline std::optional<Index::Table::Probe> Index::Table::LookByName(HashedName old_name) const {
  const auto same = by_name_.find(old_name);
  if (same == by_name_.end()) return std::nullopt;
  return Probe{{*same, Outcome::kExact}, entries_[*same].family, entries_[*same].crowded};
}

inline Index::Table::Probe Index::Table::LookByKey(std::string_view old_name,
                                                   const FamilyKey& family) const {
  const auto first = by_key_.find(family.key);
  if (first == by_key_.end()) return {{0, WhyMissing(family.status)}, kNoFamily, false};
  const Entry& entry = entries_[*first];
  if (!entry.crowded && !entry.bare && !family.bare) {
    // Between sole bearers, only two different files stand in the way.
    const Bearer own(old_name, 0, equivalences_);
    const Bearer other(entry.name(), *first, equivalences_);
    if (own.has_file() && other.has_file() && !SameFile(own, other)) return {{}, *first, false};
  }
  return {{*first, Outcome::kRemapped}, *first, entry.crowded};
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
