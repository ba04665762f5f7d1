#include "remap/rules/presets.h"

namespace cxxremap {
namespace {

constexpr Preset kPresets[] = {
#include "remap/rules/presets.inc"
};

}  // namespace

std::vector<std::string_view> PresetNames() {
  std::vector<std::string_view> names;
  for (const Preset& preset : kPresets) names.push_back(preset.name);
  return names;
}

const Preset* FindPreset(std::string_view name) {
  for (const Preset& preset : kPresets) {
    if (preset.name == name) return &preset;
  }
  return nullptr;
}

}  // namespace cxxremap
