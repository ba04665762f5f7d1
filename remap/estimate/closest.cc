#include "remap/estimate/closest.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace cxxremap::estimate {
namespace {

constexpr size_t kMostCompared = 32;

double Likeness(const std::vector<Key>& a, const std::vector<Key>& b) {
  size_t shared = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    if (a[i] == b[j]) ++shared;
    ++(a[i] < b[j] ? i : j);
  }
  return (2.0 * shared + 1) / (a.size() + b.size() + 1);
}

}  // namespace

std::vector<std::pair<uint32_t, uint32_t>> PairClosest(const std::vector<Candidate>& old_ones,
                                                       const std::vector<Candidate>& new_ones) {
  absl::flat_hash_map<Key, std::vector<uint32_t>> holders;  // Of a group, or of a word in a group.
  for (uint32_t j = 0; j < new_ones.size(); ++j) {
    holders[new_ones[j].group].push_back(j);
    for (const Key word : new_ones[j].words) holders[KeyOf(new_ones[j].group, word)].push_back(j);
  }

  std::vector<std::tuple<double, uint32_t, uint32_t>> offers;
  for (uint32_t i = 0; i < old_ones.size(); ++i) {
    const Candidate& old_one = old_ones[i];
    const auto group = holders.find(old_one.group);
    if (group == holders.end()) continue;
    std::vector<llvm::ArrayRef<uint32_t>> lists = {group->second};
    for (const Key word : old_one.words) {
      const auto found = holders.find(KeyOf(old_one.group, word));
      if (found != holders.end()) lists.emplace_back(found->second);
    }
    // The rarest words say the most.
    std::sort(lists.begin(), lists.end(), [](auto a, auto b) {
      return std::pair(a.size(), a.front()) < std::pair(b.size(), b.front());
    });
    llvm::SmallSetVector<uint32_t, kMostCompared> compared;
    for (const llvm::ArrayRef<uint32_t> list : lists) {
      for (const uint32_t j : list.take_front(kMostCompared - compared.size())) compared.insert(j);
    }
    for (const uint32_t j : compared) {
      offers.emplace_back(-Likeness(old_one.words, new_ones[j].words), i, j);
    }
  }

  llvm::sort(offers);
  std::vector<bool> old_taken(old_ones.size());
  std::vector<bool> new_taken(new_ones.size());
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  for (const auto& [unlikeness, i, j] : offers) {
    if (old_taken[i] || new_taken[j]) continue;
    old_taken[i] = new_taken[j] = true;
    pairs.emplace_back(old_ones[i].id, new_ones[j].id);
  }
  return pairs;
}

}  // namespace cxxremap::estimate
