#include <optional>
#include <string>
#include <vector>

#include "cxxremap/convert.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr Option kMinWeight = {"min-weight", "PERCENT", "Exit 1 if less of the weight fits"};
constexpr Option kMinWeightWithEstimates = {"min-weight-with-estimates", "PERCENT",
                                            "Exit 1 if less fits or is estimated"};
constexpr Option kStrict = {"strict", "",
                            "Exit 1 unless the instrumented NEW could have written it"};
constexpr Option kJson = {"json", "", "Print the report as JSON"};
constexpr Option kHtml = {"html", "FILE", "Also write the report as one web page"};

absl::Status Write(const CheckReport& report, const Arguments& arguments) {
  using Format = CheckReport::Format;
  if (const std::optional<std::string> path = arguments.Value(kHtml)) {
    ShowProgress(*path == "-" ? "" : "writing " + *path);
    RETURN_IF_ERROR(report.Write(Format::kHtml, *path));
    if (*path == "-") return absl::OkStatus();
  }
  HideProgress();
  return report.Write(arguments.Has(kJson) ? Format::kJson : Format::kText, "-");
}

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  if (!arguments.Has(kToOption)) return arguments.UsageError("check needs --to NEW");
  if (arguments.Has(kJson) && arguments.Value(kHtml) == "-") {
    return arguments.UsageError("--json and --html cannot both have standard output");
  }
  CheckOptions options;
  ASSIGN_OR_RETURN(options.min_weight, ParsePercent(arguments, kMinWeight));
  ASSIGN_OR_RETURN(options.min_weight_with_estimates,
                   ParsePercent(arguments, kMinWeightWithEstimates));
  options.strict = arguments.Has(kStrict);
  RETURN_IF_ERROR(ParseJobOptions(arguments, options));

  ASSIGN_OR_RETURN(const CheckReport report, Check(arguments.operands()[0], options));
  RETURN_IF_ERROR(Write(report, arguments));
  return report.passed() ? Answer::kYes : Answer::kNo;
}

}  // namespace

Command CheckCommand() {
  return {"check",
          "PROFILE --to NEW [--to NEW]... [-r RULES]... [OPTION]...",
          "Report how much of a profile fits a build, and why not the rest",
          "old.profdata --to new-binary -r rules.txt --min-weight 95",
          1,
          1,
          {kToOption, kRulesOption, kFromOption, kMinWeight, kMinWeightWithEstimates,
           kMaxGuessedOption, kStrict, kJson, kHtml},
          Run};
}

}  // namespace cxxremap
