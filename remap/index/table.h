#ifndef REMAP_INDEX_TABLE_H_
#define REMAP_INDEX_TABLE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "llvm/Support/xxhash.h"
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

  Table(Rules rules, const std::vector<std::string_view>& names, Threads threads);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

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

  struct HashedName {
    std::string_view name;
    size_t hash;
  };
  static HashedName Hashed(std::string_view name) { return {name, llvm::xxh3_64bits(name)}; }

  // GCC finds that Abseil's prefetch() has no effect and drops the call, unless the hasher has one.
  static size_t WithEffect(size_t hash) {
    asm volatile("");
    return hash;
  }

  // These hash and compare entry numbers as a field of their entry.
  struct ByName {
    using is_transparent = void;
    size_t operator()(HashedName name) const { return WithEffect(name.hash); }
    size_t operator()(uint32_t position) const { return Hashed(entries[position].name()).hash; }
    bool operator()(uint32_t a, HashedName b) const { return entries[a].name() == b.name; }
    bool operator()(uint32_t a, uint32_t b) const { return entries[a].name() == entries[b].name(); }
    const Entry* entries;
  };
  struct ByKey {
    using is_transparent = void;
    size_t operator()(Fingerprint key) const { return WithEffect(key.Folded()); }
    size_t operator()(uint32_t position) const { return entries[position].key.Folded(); }
    bool operator()(uint32_t a, Fingerprint b) const { return entries[a].key == b; }
    bool operator()(uint32_t a, uint32_t b) const { return entries[a].key == entries[b].key; }
    const Entry* entries;
  };

  std::optional<Probe> LookByName(HashedName old_name) const;
  Probe LookByKey(std::string_view old_name, const FamilyKey& family) const;

  Rules rules_;
  const Equivalences& equivalences_;
  std::vector<Entry> entries_;
  absl::flat_hash_set<uint32_t, ByName, ByName> by_name_;
  absl::flat_hash_set<uint32_t, ByKey, ByKey> by_key_;  // The first member of each family.
  absl::flat_hash_map<uint32_t, Family> crowded_;
  mutable std::once_flag arbiter_made_;
  mutable std::unique_ptr<Arbiter> arbiter_;
};

}  // namespace cxxremap

#endif  // REMAP_INDEX_TABLE_H_
