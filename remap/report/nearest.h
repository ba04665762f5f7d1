#ifndef REMAP_REPORT_NEAREST_H_
#define REMAP_REPORT_NEAREST_H_

#include <cstddef>
#include <string_view>
#include <vector>

namespace cxxremap {

inline constexpr size_t kMaxNearestQueries = 32;

// For each of a few names, the candidate that is spelled most like it, or "" if none is close. This
// is a hint for a person, and never decides a match. It reads each candidate once.
std::vector<std::string_view> Nearest(const std::vector<std::string_view>& queries,
                                      const std::vector<std::string_view>& candidates);

}  // namespace cxxremap

#endif  // REMAP_REPORT_NEAREST_H_
