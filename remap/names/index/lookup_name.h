// How a matched function must be spelled for a profile's reader to find it.

#ifndef REMAP_NAMES_INDEX_LOOKUP_NAME_H_
#define REMAP_NAMES_INDEX_LOOKUP_NAME_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "remap/names/convention.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"

namespace cxxremap {

// How much of a new build's name is known to be as the profile's reader will look it up.
enum class KnownPart : uint8_t {
  kSymbol,     // Only its symbol. For the rest, the old name is the better guide.
  kLinkage,    // Its linkage too: it has a file if and only if it is local.
  kWholeName,  // All of it, suffixes included.
};

// The name to write for `old_name`, whose function is now `new_name`. Empty if that takes a file
// which neither name gives.
std::optional<std::string> LookupName(Convention convention, const ProfileName& old_name,
                                      const ProfileName& new_name, KnownPart known,
                                      const PathMover& paths);

// The same where neither the profile's format nor the kind of build is known, as for a Mapping.
// The convention is then read off the two names.
std::optional<std::string> LookupName(const ProfileName& old_name, ProfileName new_name,
                                      const PathMover& paths);

// What a symbol's mangling shows of its linkage. That of a C function shows nothing.
Linkage MangledLinkage(std::string_view symbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_LOOKUP_NAME_H_
