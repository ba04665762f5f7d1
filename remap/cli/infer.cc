#include "remap/advise/infer/infer.h"

#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/cli/sides.h"
#include "remap/resolve/new_build.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Rules known, LoadRules(arguments));
  ASSIGN_OR_RETURN(const std::vector<Symbols> files, ReadNames(arguments.operands()));
  const Symbols& old_file = files[0];

  ShowProgress("inferring rules");
  const Convention convention = {old_file.profile == nullptr || SpellsFiles(*old_file.profile),
                                 old_file.body_hash_kind};
  Side old_side;
  Side new_side;
  AddSymbols(old_file, convention, old_side);
  AddSymbols(files[1], convention, new_side);
  const std::string text = AsRuleFile(Infer(old_side, new_side, known));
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
