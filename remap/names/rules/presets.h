#ifndef REMAP_NAMES_RULES_PRESETS_H_
#define REMAP_NAMES_RULES_PRESETS_H_

// The built-in rule files, which a rule such as `use libc++-versions` brings in.

#include <string_view>
#include <vector>

namespace cxxremap {

// A file of presets/, built in.
struct Preset {
  std::string_view name;
  std::string_view text;

  // The comment on its first line.
  std::string_view Summary() const { return text.substr(2, text.find('\n') - 2); }
};

// BUILD makes this from the files.
std::vector<Preset> PresetFiles();

inline std::vector<std::string_view> PresetNames() {
  std::vector<std::string_view> names;
  for (const Preset& preset : PresetFiles()) names.push_back(preset.name);
  return names;
}

// Null if there is none of that name.
inline const Preset* FindPreset(std::string_view name) {
  static const auto* const kPresets = new std::vector<Preset>(PresetFiles());
  for (const Preset& preset : *kPresets) {
    if (preset.name == name) return &preset;
  }
  return nullptr;
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_RULES_PRESETS_H_
