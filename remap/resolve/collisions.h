// Two functions that left a conversion under one name would be merged, and one that took a name of
// the new build by chance would pass for its bearer. This sees to it that neither happens.

#ifndef REMAP_RESOLVE_COLLISIONS_H_
#define REMAP_RESOLVE_COLLISIONS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "remap/resolve/finding.h"
#include "remap/resolve/name_store.h"

namespace cxxremap {

// Added to a name that may not keep its spelling and has no other.
inline constexpr std::string_view kUnmatchedSuffix = ".unmatched";

// What is to become of one old name.
struct Decision {
  std::string_view old_name;
  std::string_view new_name;
  Fate fate = Fate::kNotFound;
  bool in_new_build = false;  // It has a match there, and so the first claim on `new_name`.
  bool verbatim = false;   // `new_name` is that match as it stands: reserved, and no other's match.
  bool set_aside = false;  // It was given kUnmatchedSuffix.
  uint32_t position = 0;   // Of its match.
};

// Changes decisions about distinct old names until their new names are distinct too, and only a
// match has one for which `is_reserved`. A name that cannot have the spelling it wants goes back to
// its old one, and is ambiguous if it was to be renamed. The order of `decisions` does not matter.
void AvoidCollisions(std::vector<Decision>& decisions,
                     absl::FunctionRef<bool(std::string_view)> is_reserved, NameStore& store);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_COLLISIONS_H_
