#include "remap/resolve/profile_style.h"

#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

ProfileStyle ProfileStyle::Of(const Profile& profile) {
  ProfileStyle style = {profile.convention(), {}};
  NameSet seen;
  profile.ForEachUse([&](const NameUse& use) {
    style.has_context_sensitive |= use.context_sensitive;
    const std::string_view file = ProfileName::Split(use.name).file;
    if (!file.empty() && seen.insert(file).second) style.files.push_back(file);
  });
  return style;
}

void CommonStyle::Add(const Profile& profile) {
  const ProfileStyle own = ProfileStyle::Of(profile);
  if (!style_) style_ = {own.convention, {}};
  // Once one input has the suffixes, the merged profile tells clang to keep them. A profile without
  // records looks like one of IR.
  if (own.convention == Convention::kSamples || own.convention == Convention::kFrontEnd) {
    style_->convention = own.convention;
  }
  style_->has_context_sensitive |= own.has_context_sensitive;
  for (const std::string_view file : own.files) {
    const auto [entry, is_new] = files_.insert(file);
    if (is_new) style_->files.push_back(entry->getKey());
  }
}

}  // namespace cxxremap
