#ifndef REMAP_NAMES_INDEX_POSITION_SET_H_
#define REMAP_NAMES_INDEX_POSITION_SET_H_

// The hash set behind an Index, built to miss the cache as seldom as possible.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "llvm/Support/MathExtras.h"
#include "remap/names/itanium/inlining.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"

namespace cxxremap {

// A hash set of positions in an array that the caller keeps. A 32-bit slot holds a position and, in
// the bits that are left, a tag from its hash. So a probe misses the cache once, where Abseil's
// sets miss twice, and it can tell what to prefetch next without touching the array.
//
// `is_it(position)` says whether the item there is the one that was hashed.
class PositionSet {
 public:
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  // Has room for each position below `limit`, which must be below 2^31.
  explicit PositionSet(size_t limit) : PositionSet(limit, limit) {}

  // Has room for `size` of them.
  PositionSet(size_t limit, size_t size)
      : position_mask_(llvm::NextPowerOf2(limit) - 1),
        buckets_(OnLargePages<Bucket>(size * 6 / 25 + 1)) {}  // About half stay empty.

  void Prefetch(uint64_t hash) const { cxxremap::Prefetch(&buckets_[Home(hash)]); }

  // What Find() will most likely return, without a branch.
  uint32_t Guess(uint64_t hash) const {
    uint32_t least = kAbsent;
#pragma GCC unroll 8
    for (const uint32_t slot : buckets_[Home(hash)].slots)
      least = std::min(least, slot ^ Tag(hash));
    return least <= position_mask_ ? least : kAbsent;
  }

  template <typename IsIt>
  CXXREMAP_ALWAYS_INLINE uint32_t Find(uint64_t hash, IsIt is_it) const {
    const uint32_t guess = Guess(hash);
    if (guess != kAbsent ? is_it(guess) : buckets_[Home(hash)].slots.back() == 0) return guess;
    const uint32_t slot = Seek(hash, is_it);
    return slot != 0 ? slot & position_mask_ : kAbsent;
  }

  // Returns `position`, or that of an equal item which was there first.
  template <typename IsIt>
  uint32_t Insert(uint64_t hash, uint32_t position, IsIt is_it) {
    auto& slot = const_cast<uint32_t&>(Seek(hash, is_it));
    if (slot == 0) slot = Tag(hash) | position;
    return slot & position_mask_;
  }

 private:
  // Fills from the front, and then overflows into the next. Zero is an empty slot.
  struct alignas(32) Bucket {
    std::array<uint32_t, 8> slots;
  };

  size_t Home(uint64_t hash) const { return (hash >> 32) * buckets_.size() >> 32; }
  uint32_t Tag(uint64_t hash) const { return (hash | uint32_t{1} << 31) & ~position_mask_; }

  // The item's slot, or the empty one where it belongs.
  template <typename IsIt>
  const uint32_t& Seek(uint64_t hash, IsIt is_it) const {
    for (size_t at = Home(hash);; at = at + 1 < buckets_.size() ? at + 1 : 0) {
      for (const uint32_t& slot : buckets_[at].slots) {
        const uint32_t position = slot ^ Tag(hash);
        if (slot == 0 || (position <= position_mask_ && is_it(position))) return slot;
      }
    }
  }

  uint32_t position_mask_;
  std::vector<Bucket> buckets_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_POSITION_SET_H_
