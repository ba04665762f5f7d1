#ifndef REMAP_NAMES_INDEX_TABLE_H_
#define REMAP_NAMES_INDEX_TABLE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/index.h"
#include "remap/names/index/arbiter.h"
#include "remap/names/index/family.h"
#include "remap/names/index/family_key.h"
#include "remap/names/index/position_set.h"

namespace cxxremap {

// What is inside an Index: one entry for each name, and two hash sets of their positions.
class Index::Table {
 public:
  // What an old name finds before any rival is considered.
  struct Probe {
    Verdict verdict;  // Final, unless `contested` or another old name has the same `family`.
    uint32_t family;  // The position of its first member, or kNoFamily.
    bool contested;
  };
  static constexpr uint32_t kNoFamily = ~uint32_t{0};

  Table(Rules rules, const std::vector<std::string_view>& names, Threads threads);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  static const Table& Of(const Index& index) { return *index.table_; }

  // The first position of this very spelling.
  std::optional<uint32_t> PositionOf(std::string_view name) const;

  Probe Look(std::string_view old_name) const;

  // The same for many names. A few at a time go through each step together, so that one's cache
  // misses pass while another is parsed.
  void LookAll(const std::string_view* old_names, size_t count, Probe* probes) const;

  // See Arbiter::Decide().
  std::vector<Verdict> Decide(const std::vector<std::string_view>& old_names,
                              uint32_t family) const;

  std::vector<std::string_view> MembersOf(uint32_t family) const;

  Match MatchOf(Verdict verdict) const {
    Match match = {verdict.outcome, verdict.name_reused, verdict.position, {}};
    if (match.found()) match.name = entries_[verdict.position].name();
    return match;
  }

  size_t size() const { return entries_.size(); }

  // Made on first use: most lookups never need it, and with many rules it is not cheap.
  const Arbiter& arbiter() const;

 private:
  // Half a cache line, so that a lookup misses once for both key and name.
  struct alignas(32) Entry {
    std::string_view name() const { return {characters, length}; }

    Fingerprint key;
    const char* characters;
    uint32_t length;
    uint32_t family : 30;
    bool bare : 1;
    bool crowded : 1;  // Its family has other members.
  };

  void Insert(const std::vector<uint64_t>& name_hashes);
  uint32_t FindName(std::string_view name, uint64_t hash) const;
  Probe Exact(uint32_t position) const;
  Probe LookByKey(std::string_view old_name, const FamilyKey& family) const;

  // Steps of LookAll(). The first leaves kAbsent for each name that the new build does not have.
  void FindNames(const std::string_view* names, size_t count, uint32_t* positions) const;
  void PrefetchEntry(uint32_t position) const;

  Rules rules_;
  const Equivalences& equivalences_;
  std::vector<Entry> entries_;
  PositionSet by_name_;
  PositionSet by_key_;  // The first member of each family.
  absl::flat_hash_map<uint32_t, Family> crowded_;
  mutable std::once_flag arbiter_made_;
  mutable std::unique_ptr<Arbiter> arbiter_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_TABLE_H_
