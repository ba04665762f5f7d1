#ifndef REMAP_NAMES_INDEX_LOOKUP_NAME_H_
#define REMAP_NAMES_INDEX_LOOKUP_NAME_H_

#include <string>

#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"

namespace cxxremap {

// See Mapping::ProfileName().
std::string LookupName(const ProfileName& old_name, const ProfileName& new_name,
                       const PathMover& paths);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_LOOKUP_NAME_H_
