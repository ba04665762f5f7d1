#include "remap/names/rules/presets.h"

#include "absl/strings/str_format.h"
#include "remap/cli/commands.h"
#include "remap/names/rules/words.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  std::string text;
  if (arguments.operands().empty()) {
    for (const std::string_view name : PresetNames()) {
      absl::StrAppendFormat(&text, "%-22s%s\n", name, FindPreset(name)->Summary());
    }
  } else if (const Preset* preset = FindPreset(arguments.operands()[0])) {
    text = preset->text;
  } else {
    return Unknown("preset", arguments.operands()[0], PresetNames());
  }
  RETURN_IF_ERROR(WriteText("-", text));
  return Answer::kYes;
}

}  // namespace

Command PresetsCommand() {
  return {"presets",
          "[PRESET]",
          "List the built-in sets of rules, or print one",
          "libstdc++-to-libc++",
          0,
          1,
          {},
          Run};
}

}  // namespace cxxremap
