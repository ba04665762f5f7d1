#include "remap/advise/explain/explanation.h"
#include "remap/cli/commands.h"
#include "remap/cli/inputs.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

absl::StatusOr<Answer> Run(const Arguments& arguments) {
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

}  // namespace

Command ExplainCommand() {
  return {"explain",
          "NAME NAME [-r RULES]...",
          "Say which rules make two names equal, or where they differ",
          "_ZN4shop6Basket3addEi _ZN4shop4Cart3addEi -r rules.txt",
          2,
          2,
          {kRulesOption},
          Run};
}

}  // namespace cxxremap
