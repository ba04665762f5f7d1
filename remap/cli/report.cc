#include "remap/report/report.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/job/build_report.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr Option kOutline = {"from", "OUTLINE", "The outline that the build was given",
                             Option::kRepeated};
constexpr Option kJson = {"json", "", "Print the report as JSON"};

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  if (arguments.Values(kOutline).size() != 1)
    return arguments.UsageError("report needs one --from OUTLINE");
  ASSIGN_OR_RETURN(const std::optional<double> max_guessed,
                   ParsePercent(arguments, kMaxGuessedOption));
  ASSIGN_OR_RETURN(const Input profile, ReadInput(arguments.operands().front()));
  ASSIGN_OR_RETURN(const Input outline, ReadInput(*arguments.Value(kOutline)));
  std::vector<Input> files;
  for (const std::string& path : llvm::drop_begin(arguments.operands())) {
    ASSIGN_OR_RETURN(const Input file, ReadInput(path));
    files.push_back(file);
  }
  ASSIGN_OR_RETURN(const BuildReport report, ReportOnBuild(profile, outline, files));
  HideProgress();
  for (const std::string& warning : report.warnings) Say("warning: " + warning + "\n");

  std::optional<Gate> gate;
  if (max_guessed) gate = GuessedGate(report.trust, *max_guessed);
  RETURN_IF_ERROR(StreamOutput("-", [&](llvm::raw_ostream& out) {
    if (arguments.Has(kJson)) return WriteJsonBuildReport(report, gate, out);
    out << absl::StrFormat("sources: %d unchanged, %d repaired\n", report.unchanged_sources,
                           report.repaired_sources)
        << TrustSummary(report.trust) << (gate ? GateLine("--max-guessed", *gate) : "");
  }));
  return !gate || gate->passed ? Answer::kYes : Answer::kNo;
}

}  // namespace

Command ReportCommand() {
  return {"report",
          "PROFILE --from OUTLINE BINARY... [--max-guessed PERCENT] [--json]",
          "Say how much of a finished build was guessed, and so when to profile again",
          "app.profdata --from app.outline build/app --max-guessed 10",
          2,
          Command::kAny,
          {kOutline, kMaxGuessedOption, kJson},
          Run};
}

}  // namespace cxxremap
