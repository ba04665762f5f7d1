#ifndef REMAP_INDEX_TABLE_H_
#define REMAP_INDEX_TABLE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "cxxremap/index.h"
#include "remap/index/arbiter.h"
#include "remap/index/family.h"
#include "remap/index/family_key.h"

namespace cxxremap {

// What is inside an Index: one entry for each name, and two hash sets of entry numbers.
class Index::Table {
 public:
  // What an old name finds before any rival is considered.
  struct Probe {
    Verdict verdict;  // Final, unless `contested` or another old name has the same `family`.
    uint32_t family;  // The position of its first member, or kNoFamily.
    bool contested;
  };
  static constexpr uint32_t kNoFamily = ~uint32_t{0};

  Table(Rules rules, const std::vector<std::string_view>& names);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  Probe Look(std::string_view old_name) const;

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

  // Hashes and compares entry numbers as one of their entry's fields.
  template <typename Field>
  struct By {
    using is_transparent = void;

    static Field Get(Field value) { return value; }
    Field Get(uint32_t position) const {
      if constexpr (std::is_same_v<Field, Fingerprint>) {
        return (*entries)[position].key;
      } else {
        return (*entries)[position].name();
      }
    }
    template <typename T>
    size_t operator()(T value) const {
      return absl::Hash<Field>()(Get(value));
    }
    template <typename A, typename B>
    bool operator()(A a, B b) const {
      return Get(a) == Get(b);
    }

    const std::vector<Entry>* entries;
  };

  template <typename Field>
  using Set = absl::flat_hash_set<uint32_t, By<Field>, By<Field>>;

  Rules rules_;
  const Equivalences& equivalences_;
  std::vector<Entry> entries_;
  Set<std::string_view> by_name_;
  Set<Fingerprint> by_key_;  // The first member of each family.
  absl::flat_hash_map<uint32_t, Family> crowded_;
  mutable std::once_flag arbiter_made_;
  mutable std::unique_ptr<Arbiter> arbiter_;
};

}  // namespace cxxremap

#endif  // REMAP_INDEX_TABLE_H_
