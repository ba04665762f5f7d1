#include "remap/names/rules/presets.h"

namespace cxxremap {

std::vector<std::string_view> PresetNames() {
  std::vector<std::string_view> names;
  for (const Preset& preset : PresetFiles()) names.push_back(preset.name);
  return names;
}

const Preset* FindPreset(std::string_view name) {
  static const auto* const kPresets = new std::vector<Preset>(PresetFiles());
  for (const Preset& preset : *kPresets) {
    if (preset.name == name) return &preset;
  }
  return nullptr;
}

}  // namespace cxxremap
