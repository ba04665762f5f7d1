#ifndef REMAP_ESTIMATE_ESTIMATES_H_
#define REMAP_ESTIMATE_ESTIMATES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/instr_record.h"
#include "remap/outline/outline.h"

namespace cxxremap::estimate {

struct BlockCounts {
  const outline::Function* function = nullptr;
  std::vector<double> counts;
};

struct Estimate {
  InstrRecord record;  // With the new build's names throughout.
  BlockCounts before;  // Has no function if the old profile has no counterpart.
  BlockCounts after;
};

// Why an old record is to be left out.
enum class Superseded : uint8_t {
  kByEstimate,
  kContextSensitive,  // It counts the changed body after inlining, which no outline shows.
};

// What is to change in a profile, beyond what the rules say. It points into the profile's names and
// both outlines.
struct Estimates {
  const outline::Outline* old_build = nullptr;
  const outline::Outline* new_build = nullptr;

  // The functions that are paired otherwise than by the rules. An empty name says that the rules'
  // match is another function.
  absl::flat_hash_map<std::string_view, std::string_view> new_names;

  // By old name and body hash.
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, Superseded> superseded;

  std::vector<Estimate> added;
  std::vector<std::string> warnings;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_ESTIMATES_H_
