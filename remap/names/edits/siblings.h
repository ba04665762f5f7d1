// A compiler numbers the lambdas of a function in order, so one that is inserted takes the name of
// the next. The same goes for unnamed types and local classes.

#ifndef REMAP_NAMES_EDITS_SIBLINGS_H_
#define REMAP_NAMES_EDITS_SIBLINGS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remap/names/pairing/leftovers.h"
#include "remap/names/rewrite/renumberer.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// Siblings whose numbers are not the same in both builds.
struct ChangedSiblings {
  struct Sibling {
    std::optional<uint32_t> new_number;  // If the hashes tell.
    std::vector<uint32_t> mentions;      // The positions of the old names that mention it.
  };

  // The operand of a `renumber` rule that reaches these siblings and no others.
  std::string name;
  std::map<uint32_t, Sibling> by_old_number;  // Without those that a rule gives a number.
};

// Whether to look also at siblings that have the same numbers in both builds, which takes longer.
enum class Reordered : uint8_t { kIgnored, kIncluded };

// Both sides must list all their functions, as instrumented builds do, and `hashes` be known.
std::vector<ChangedSiblings> FindChangedSiblings(const RuleSet& rules, const Renumberer& renumberer,
                                                 const std::vector<std::string_view>& old_names,
                                                 const std::vector<std::string_view>& new_names,
                                                 const BodyHashes& hashes, Reordered reordered);

}  // namespace cxxremap

#endif  // REMAP_NAMES_EDITS_SIBLINGS_H_
