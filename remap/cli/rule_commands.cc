// The commands that help to write rules: explain, infer and presets.

#include "absl/strings/str_format.h"
#include "llvm/ADT/StringRef.h"
#include "remap/advise/explain/explanation.h"
#include "remap/advise/infer/from_files.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rules/rule_parser.h"
#include "remap/names/rules/words.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

absl::StatusOr<Answer> RunExplain(const Arguments& arguments) {
  for (const std::string& name : arguments.operands()) {
    if (name.find("::") == std::string::npos && name.find('(') == std::string::npos) continue;
    if (name.find("_Z") != std::string::npos || name.back() == ']') continue;
    return arguments.UsageError(
        "'" + name + "' is in C++ spelling; give the symbol as `cxxremap symbols` prints it");
  }
  ASSIGN_OR_RETURN(const Rules rules, LoadRules(arguments));
  const Explanation explanation = Explain(rules, arguments.operands()[0], arguments.operands()[1]);
  RETURN_IF_ERROR(WriteText("-", explanation.text));
  return explanation.equal ? Answer::kYes : Answer::kNo;
}

// If the output is one of the rule files, the new rules go after what it has.
absl::StatusOr<std::string> RulesToKeep(const std::string& output, const Arguments& arguments) {
  for (const std::string& path : arguments.Values(kRulesOption)) {
    if (!WouldReplace(output, path)) continue;
    ASSIGN_OR_RETURN(const Input file, Input::Read(output));
    ASSIGN_OR_RETURN(const Input text, file.AsText());
    if (IsPairFile(text.bytes())) {
      return FileError(output,
                       "is a file of pairs, which cannot hold other rules; write to another");
    }
    return llvm::StringRef(text.bytes()).rtrim().str() + "\n\n";
  }
  return "";
}

absl::StatusOr<Answer> RunInfer(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Rules known, LoadRules(arguments));
  ASSIGN_OR_RETURN(const std::vector<Symbols> files, ReadNames(arguments.operands()));
  const std::string output = arguments.Value(kOutputOption).value_or("-");
  ASSIGN_OR_RETURN(const std::string kept, RulesToKeep(output, arguments));
  ShowProgress("inferring rules");
  const std::string text = InferRules(files[0], files[1], known).text;
  HideProgress();
  RETURN_IF_ERROR(WriteText(output, kept + text));
  return Answer::kYes;
}

absl::StatusOr<Answer> RunPresets(const Arguments& arguments) {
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

Command ExplainCommand() {
  return {"explain",
          "NAME NAME [-r RULES]...",
          "Say which rules make two names equal, or where they differ",
          "_ZN4shop6Basket3addEi _ZN4shop4Cart3addEi -r rules.txt",
          2,
          2,
          {kRulesOption},
          RunExplain};
}

Command InferCommand() {
  return {"infer",
          "OLD NEW [-r RULES]... [-o FILE]",
          "Find the rules that lead from an old profile to a new build",
          "old.profdata new-binary -o rules.txt",
          2,
          2,
          {kRulesOption, kOutputOption},
          RunInfer,
          Command::kRules};
}

Command PresetsCommand() {
  return {"presets",
          "[PRESET]",
          "List the built-in sets of rules, or print one",
          "libstdc++-to-libc++",
          0,
          1,
          {},
          RunPresets};
}

}  // namespace cxxremap
