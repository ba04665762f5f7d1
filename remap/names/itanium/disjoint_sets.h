#ifndef REMAP_NAMES_ITANIUM_DISJOINT_SETS_H_
#define REMAP_NAMES_ITANIUM_DISJOINT_SETS_H_

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cxxremap {

// Union-find over 0, 1, 2, ..., where the lowest member stands for its set.
class DisjointSets {
 public:
  uint32_t Add() { return parents_.emplace_back(parents_.size()); }

  uint32_t Find(uint32_t member) {
    while (parents_[member] != member) {
      parents_[member] = parents_[parents_[member]];
      member = parents_[member];
    }
    return member;
  }

  // Returns whether the two were apart.
  bool Join(uint32_t a, uint32_t b) {
    a = Find(a);
    b = Find(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DISJOINT_SETS_H_
