#ifndef REMAP_NAMES_INDEX_HASH_NUMBERS_H_
#define REMAP_NAMES_INDEX_HASH_NUMBERS_H_

// Numbers hashes a whole list at a time, so that their cache misses overlap.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "remap/names/index/position_set.h"
#include "remap/support/prefetch.h"

namespace cxxremap {

// Gives each distinct hash a number, from 0 in the order in which they are added.
class HashNumbers {
 public:
  static constexpr uint32_t kAbsent = PositionSet::kAbsent;

  // By number.
  const std::vector<uint64_t>& hashes() const { return hashes_; }

  // Both return the number of each hash in the list.
  std::vector<uint32_t> Find(const std::vector<uint64_t>& list) const {
    return ForEach(list, [this](uint64_t hash) { return FindOne(hash); });
  }
  std::vector<uint32_t> Add(const std::vector<uint64_t>& list) {
    if (hashes_.empty() && list.size() > room_) Grow(list.size());
    return ForEach(list, [this](uint64_t hash) {
      const uint32_t known = FindOne(hash);
      if (known != kAbsent) return known;
      if (hashes_.size() == room_) Grow(2 * room_ + 1);
      hashes_.push_back(hash);
      return Insert(hashes_.size() - 1);
    });
  }

 private:
  template <typename NumberOf>
  std::vector<uint32_t> ForEach(const std::vector<uint64_t>& list, NumberOf number_of) const {
    std::vector<uint32_t> numbers(list.size());
    for (size_t i = 0; i < list.size(); ++i) {
      if (i + kPrefetchAhead < list.size()) set_.Prefetch(list[i + kPrefetchAhead]);
      // Lists often have runs in common, as the profiles of one build have their records.
      const uint32_t next = i > 0 ? numbers[i - 1] + 1 : 0;
      numbers[i] = next < hashes_.size() && hashes_[next] == list[i] ? next : number_of(list[i]);
    }
    return numbers;
  }

  uint32_t FindOne(uint64_t hash) const {
    return set_.Find(hash, [&](uint32_t number) { return hashes_[number] == hash; });
  }

  uint32_t Insert(uint32_t number) {
    return set_.Insert(hashes_[number], number, [](uint32_t) { return false; });
  }

  void Grow(size_t room) {
    set_ = PositionSet(room_ = room);
    for (uint32_t number = 0; number < hashes_.size(); ++number) Insert(number);
  }

  std::vector<uint64_t> hashes_;
  size_t room_ = 0;
  PositionSet set_{0};
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_HASH_NUMBERS_H_
