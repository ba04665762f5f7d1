#ifndef REMAP_RESOLVE_SHARED_WARNING_H_
#define REMAP_RESOLVE_SHARED_WARNING_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "remap/names/itanium/spelling.h"

namespace cxxremap {

// Collects the names that deserve the same warning, so that it is given once for them all.
class SharedWarning {
 public:
  void Add(std::string_view name) {
    if (count_++ == 0) first_ = name;
  }

  // Adds "REMARK: f() and 2 other names", unless there are none.
  void Warn(std::string_view remark, std::vector<std::string>& warnings) const {
    if (count_ == 0) return;
    std::string names = CxxSpelling(first_, kExampleBytes);
    if (count_ > 1) names += " and " + std::to_string(count_ - 1) + " other name";
    if (count_ > 2) names += "s";
    warnings.push_back(std::string(remark) + ": " + names);
  }

 private:
  static constexpr size_t kExampleBytes = 120;

  size_t count_ = 0;
  std::string_view first_;
};

// The warning for names with Match::name_reused.
inline constexpr std::string_view kReusedRemark =
    "moved although the new build has the old name too (such a rule suits only profiles from "
    "before the change)";

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_SHARED_WARNING_H_
