#ifndef REMAP_RESOLVE_PROFILE_STYLE_H_
#define REMAP_RESOLVE_PROFILE_STYLE_H_

#include <string_view>
#include <vector>

#include "remap/formats/profile.h"

namespace cxxremap {

// How some profiles of one kind spell their names. A new build's names are made to follow.
struct ProfileStyle {
  static ProfileStyle Of(const std::vector<const Profile*>& profiles);

  Convention convention = Convention::kIr;
  std::vector<std::string_view> files;  // Of the local functions, none twice.
  bool has_context_sensitive = false;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_PROFILE_STYLE_H_
