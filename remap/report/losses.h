#ifndef REMAP_REPORT_LOSSES_H_
#define REMAP_REPORT_LOSSES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "remap/resolve/finding.h"
#include "remap/resolve/tally.h"

namespace cxxremap {

inline constexpr size_t kMaxLosses = 20;
inline constexpr size_t kMaxHottest = 5;

// The functions of one namespace, class or file that were lost in one way.
struct Loss {
  RecordOutcome outcome = RecordOutcome::kNotFound;
  std::string scope;
  bool gone = false;  // The new build has nothing at all in this scope.
  Amount amount;
  std::vector<Finding> hottest;  // Never empty.
  std::string_view nearest;      // The unmatched new name most like the hottest, if one is close.
};

// Groups the lost ones among `findings`, which are sorted by weight, and returns the largest
// groups. A name goes under its outermost scope that is gone from the new build, since that is
// likely what was renamed; failing that, under its file, or else its innermost scope.
std::vector<Loss> HottestLosses(const std::vector<Finding>& findings, Role role,
                                const std::vector<std::string_view>& new_names,
                                const std::vector<std::string_view>& unmatched_new_names);

}  // namespace cxxremap

#endif  // REMAP_REPORT_LOSSES_H_
