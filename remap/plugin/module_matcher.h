// Matches a profile's names with those of one module, where the rest of the program is unknown.
// docs/plugin.md says what that changes.

#ifndef REMAP_PLUGIN_MODULE_MATCHER_H_
#define REMAP_PLUGIN_MODULE_MATCHER_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "cxxremap/rules.h"
#include "remap/plugin/engine.h"

namespace cxxremap::plugin {

// What a name may be called on other sides of the rules, itself first.
struct Spellings {
  std::vector<std::string> names;
  bool complete = true;  // If not, only a scan of the profile finds the rest.
};

class ModuleMatcher {
 public:
  // Old name to the module's name.
  using Owners = absl::flat_hash_map<std::string_view, std::string_view>;

  // `module` must outlive this.
  ModuleMatcher(const Rules& rules, const ModuleNames& module);

  Spellings SpellingsOf(std::string_view name) const;

  // Which of the profile's names are the module's. The result points into `old_names`.
  Owners Match(const std::vector<std::string_view>& old_names) const;

  // What the rest of the program calls something that is not in the module, as far as the rules
  // say.
  std::string Elsewhere(std::string_view old_name) const;

  const std::vector<std::string_view>& names() const { return names_; }

 private:
  std::vector<std::string> SwapPartners(const std::vector<std::string_view>& old_names) const;
  bool HaveOneOrigin(std::string_view old_name, std::string_view new_name) const;
  bool IsBeforeTheChange() const;

  Rules rules_;
  Rewriter forward_;
  Rewriter backward_;
  std::vector<std::string_view> names_;
  mutable std::optional<bool> before_the_change_;
};

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_MODULE_MATCHER_H_
