// What the plugin does, as seen from inside clang. The engine is a shared library of its own, with
// a private copy of LLVM, so nothing but standard types may cross this header.

#ifndef REMAP_PLUGIN_ENGINE_H_
#define REMAP_PLUGIN_ENGINE_H_

#include <string>
#include <vector>

namespace cxxremap::plugin {

// Spelled as an instrumentation profile would: "file;symbol" if local to the module.
struct ModuleNames {
  std::vector<std::string> defined;  // Functions with a body here.
  std::vector<std::string> others;   // Declared functions, and vtables.
  bool renames_comdats = false;      // -do-comdat-renaming is on.
  unsigned clang_version = 0;
};

struct ModuleProfile {
  std::string bytes;
  std::string error;  // "FILE: cause" or "FILE:LINE: cause". Empty if all went well.
};

// A profile of the same kind, in which the module finds its records under its own names.
__attribute__((visibility("default"))) ModuleProfile
ProfileForModule(const std::string& profile_path, const std::vector<std::string>& rule_paths,
                 const ModuleNames& names);

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_ENGINE_H_
