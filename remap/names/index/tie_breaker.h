#ifndef REMAP_NAMES_INDEX_TIE_BREAKER_H_
#define REMAP_NAMES_INDEX_TIE_BREAKER_H_

// Chooses among several new names that have the same key.

#include <cstdint>
#include <string_view>
#include <vector>

#include "cxxremap/index.h"
#include "remap/names/index/equivalence_class.h"

namespace cxxremap {

// A Match, small enough to keep one for each old name.
struct Verdict {
  bool found() const { return outcome == Outcome::kExact || outcome == Outcome::kRemapped; }

  uint32_t position = 0;
  Outcome outcome = Outcome::kMissing;
  bool name_reused = false;
  // The match holds only because no other old name took the new one.
  bool as_leftover = false;
};

// Matches the old names of one equivalence class with its new names, by their files, suffixes and
// spellings. docs/matching.md gives the steps. `old_names` must be all the old names of the class,
// without repeats.
std::vector<Verdict> BreakTies(const std::vector<std::string_view>& old_names,
                               const EquivalenceClass& new_names, const Equivalences& rules,
                               const UniqNumbers& uniqs);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_TIE_BREAKER_H_
