#ifndef REMAP_RESOLVE_PROFILE_STYLE_H_
#define REMAP_RESOLVE_PROFILE_STYLE_H_

#include <optional>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringSet.h"
#include "remap/formats/profile.h"

namespace cxxremap {

// How some profiles of one kind spell their names. A new build's names are made to follow.
struct ProfileStyle {
  // Points into the profile.
  static ProfileStyle Of(const Profile& profile);

  Convention convention = Convention::kIr;
  std::vector<std::string_view> files;  // Of the local functions, none twice.
  bool has_context_sensitive = false;
};

// The style of several profiles together, which need not outlive it.
class CommonStyle {
 public:
  void Add(const Profile& profile);
  const ProfileStyle& get() const { return *style_; }  // Once there is one.

 private:
  std::optional<ProfileStyle> style_;
  llvm::StringSet<> files_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_PROFILE_STYLE_H_
