#include "remap/names/index/position_set.h"

#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "remap/names/index/hash_numbers.h"

namespace cxxremap {
namespace {

// The upper half of a hash picks the bucket, and the lower half is the tag.
constexpr uint64_t kBucketBits = ~uint64_t{0} << 32;
constexpr uint64_t kTagBits = ~kBucketBits;

// Even items are stored, many of them twice, and odd ones are not.
void ExpectToAgreeWithAMap(uint32_t size, uint64_t (*weaken)(uint64_t)) {
  std::mt19937_64 random(size);
  std::vector<uint64_t> hashes(2 * size_t{size} + 2);
  for (uint64_t& hash : hashes) hash = weaken(random());

  PositionSet set(size);
  std::vector<uint32_t> items;
  std::map<uint32_t, uint32_t> firsts;
  for (uint32_t position = 0; position < size; ++position) {
    const uint32_t item = items.emplace_back(2 * (size % 2 == 0 ? position : random() % size));
    ASSERT_EQ(set.Insert(hashes[item], position, [&](uint32_t at) { return items.at(at) == item; }),
              firsts.emplace(item, position).first->second);
  }
  for (uint32_t item = 0; item < hashes.size(); ++item) {
    ASSERT_EQ(set.Find(hashes[item], [&](uint32_t at) { return items.at(at) == item; }),
              firsts.count(item) != 0 ? firsts[item] : PositionSet::kAbsent)
        << item << " among " << size;
  }
}

TEST(PositionSet, AgreesWithAMapHoweverPoorTheHashes) {
  for (const uint32_t size : {0, 1, 2, 4, 7, 8, 9, 64, 255, 256, 601}) {
    ExpectToAgreeWithAMap(size, [](uint64_t hash) { return hash; });
    ExpectToAgreeWithAMap(size, [](uint64_t hash) { return hash & kBucketBits; });
    ExpectToAgreeWithAMap(size, [](uint64_t hash) { return hash & kTagBits; });
    ExpectToAgreeWithAMap(size, [](uint64_t hash) { return hash | kBucketBits; });  // Wraps round.
    ExpectToAgreeWithAMap(size, [](uint64_t) { return ~uint64_t{0}; });
    ExpectToAgreeWithAMap(size, [](uint64_t) { return uint64_t{0}; });
  }
}

TEST(HashNumbers, NumberAsAMapDoes) {
  std::mt19937_64 random(1);
  std::vector<uint64_t> pool(3000);
  for (uint64_t& hash : pool) hash = random();
  HashNumbers numbers;
  std::map<uint64_t, uint32_t> expected;
  for (size_t size = 0; size < pool.size(); size = 2 * size + 1) {
    std::vector<uint64_t> list;
    for (size_t i = 0; i < size; ++i) list.push_back(pool[i % 3 == 0 ? random() % size : i]);
    const std::vector<uint32_t> before = numbers.Find(list);
    const size_t known = expected.size();
    const std::vector<uint32_t> added = numbers.Add(list);
    for (size_t i = 0; i < size; ++i) {
      const uint32_t number = expected.try_emplace(list[i], expected.size()).first->second;
      ASSERT_EQ(added[i], number);
      ASSERT_EQ(before[i], number < known ? number : HashNumbers::kAbsent);
    }
  }
}

}  // namespace
}  // namespace cxxremap
