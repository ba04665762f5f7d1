#include "remap/resolve/profile_style.h"

#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

ProfileStyle ProfileStyle::Of(const std::vector<const Profile*>& profiles) {
  ProfileStyle style;
  style.convention = profiles.front()->convention();
  NameSet seen;
  for (const Profile* profile : profiles) {
    // Once one input has the suffixes, the merged profile tells clang to keep them. A profile
    // without records looks like one of IR.
    if (profile->convention() == Convention::kSamples ||
        profile->convention() == Convention::kFrontEnd) {
      style.convention = profile->convention();
    }
    profile->ForEachUse([&](const NameUse& use) {
      style.has_context_sensitive |= use.context_sensitive;
      const std::string_view file = ProfileName::Split(use.name).file;
      if (!file.empty() && seen.insert(file).second) style.files.push_back(file);
    });
  }
  return style;
}

}  // namespace cxxremap
