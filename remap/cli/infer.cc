
#include "remap/advise/infer/sides.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Rules known, LoadRules(arguments));
  ASSIGN_OR_RETURN(const std::vector<Symbols> files, ReadNames(arguments.operands()));
  ShowProgress("inferring rules");
  const std::string text = InferRules(files[0], files[1], known).text;
  HideProgress();
  RETURN_IF_ERROR(WriteText(arguments.Value(kOutputOption).value_or("-"), text));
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
          Run};
}

}  // namespace cxxremap
