#ifndef REMAP_API_CENSUS_H_
#define REMAP_API_CENSUS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "remap/formats/profile.h"

namespace cxxremap {

// Which names a profile has, as hashes that hold within this process.
struct Census {
  static Census Of(const Profile& profile);

  // Equal for profiles with the same functions, and the same other names. All their names get the
  // same decisions, so they can add up before renaming. Empty for a profile that cannot.
  std::optional<uint64_t> names;

  // Each call target and vtable together with its caller, in the order of ForEachUse().
  std::vector<uint64_t> calls;
};

}  // namespace cxxremap

#endif  // REMAP_API_CENSUS_H_
