#include "remap/plugin/engine.h"

#include <utility>

#include "absl/status/statusor.h"
#include "remap/api/lazy_profile.h"
#include "remap/plugin/usable_profile.h"
#include "remap/support/status.h"

namespace cxxremap::plugin {
namespace {

absl::StatusOr<std::string> Remap(const std::string& profile_path,
                                  const std::vector<std::string>& rule_paths,
                                  const ModuleNames& names) {
  ASSIGN_OR_RETURN(const Rules rules, Rules::Load(rule_paths));
  ASSIGN_OR_RETURN(const Input input, Input::Read(profile_path));
  ASSIGN_OR_RETURN(UsableProfile usable, UsableProfile::Open(input));
  const LazyProfile profile(std::move(usable.index), rules);
  ASSIGN_OR_RETURN(const auto excerpt, profile.Read({{names.defined.begin(), names.defined.end()},
                                                     {names.others.begin(), names.others.end()},
                                                     names.renames_comdats,
                                                     names.clang_version}));
  return excerpt->profile().Encode({});
}

}  // namespace

ModuleProfile ProfileForModule(const std::string& profile_path,
                               const std::vector<std::string>& rule_paths,
                               const ModuleNames& names) {
  absl::StatusOr<std::string> bytes = Remap(profile_path, rule_paths, names);
  if (!bytes.ok()) return {"", std::string(bytes.status().message())};
  return {*std::move(bytes), ""};
}

}  // namespace cxxremap::plugin
