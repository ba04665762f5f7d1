#ifndef REMAP_REPORT_UNPROFILED_H_
#define REMAP_REPORT_UNPROFILED_H_

#include <string>
#include <string_view>
#include <vector>

#include "remap/estimate/estimate.h"
#include "remap/report/losses.h"
#include "remap/resolve/resolution.h"

namespace cxxremap {

inline constexpr size_t kMaxUnprofiledListed = 20;

// The functions of the new build that get no record.
struct Unprofiled {
  struct Function {
    std::string_view name;
    std::string beside;  // The scope of the loss that it is near, if any.
  };

  size_t count = 0;
  size_t of = 0;                 // All the functions of the new build.
  std::vector<Function> listed;  // Those beside the hottest losses first.
};

// The names of all the new build's functions, and of those that get no record which fits.
struct NewFunctions {
  static NewFunctions Of(const NewBuild& new_build, const std::vector<Finding>& findings,
                         const estimate::Estimates* estimates = nullptr);

  size_t count = 0;
  std::vector<std::string_view> without_record;
};

Unprofiled ListUnprofiled(const NewFunctions& functions, const std::vector<Loss>& losses);

}  // namespace cxxremap

#endif  // REMAP_REPORT_UNPROFILED_H_
