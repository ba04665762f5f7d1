#ifndef REMAP_NAMES_INDEX_TIE_BREAKER_H_
#define REMAP_NAMES_INDEX_TIE_BREAKER_H_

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
  bool as_leftover = false;  // It holds only because no other old name took the new one.
};

// Decides what the hash table cannot: files, suffixes, several candidates, and several old names
// that reach one new name. docs/matching.md gives the steps. `old_names` are all that the old side
// has of the class, none twice.
std::vector<Verdict> BreakTies(const std::vector<std::string_view>& old_names,
                               const EquivalenceClass& new_names, const Equivalences& rules,
                               const UniqNumbers& uniqs);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_TIE_BREAKER_H_
