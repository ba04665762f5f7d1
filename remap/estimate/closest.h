#ifndef REMAP_ESTIMATE_CLOSEST_H_
#define REMAP_ESTIMATE_CLOSEST_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "remap/estimate/key.h"

namespace cxxremap::estimate {

struct Candidate {
  uint32_t id = 0;
  Key group = 0;           // Only those of one group are compared.
  std::vector<Key> words;  // Sorted.
};

// Pairs old candidates with new ones, those that share the most words first. Returns their ids.
// Each is compared with a bounded number of others, since a template may have thousands of
// instantiations.
std::vector<std::pair<uint32_t, uint32_t>> PairClosest(const std::vector<Candidate>& old_ones,
                                                       const std::vector<Candidate>& new_ones);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_CLOSEST_H_
