#include "llvm/ADT/StringRef.h"
#include "remap/advise/infer/from_files.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/names/rules/rule_parser.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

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

absl::StatusOr<Answer> Run(const Arguments& arguments) {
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

}  // namespace

Command InferCommand() {
  return {"infer",
          "OLD NEW [-r RULES]... [-o FILE]",
          "Find the rules that lead from an old profile to a new build",
          "old.profdata new-binary -o rules.txt",
          2,
          2,
          {kRulesOption, kOutputOption},
          Run,
          Command::kRules};
}

}  // namespace cxxremap
