#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "remap/api/strict.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/job.h"
#include "remap/report/report.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr Option kMinWeight = {"min-weight", "PERCENT", "Exit 1 if less of the weight fits"};
constexpr Option kStrict = {"strict", "",
                            "Exit 1 unless the instrumented NEW could have written it"};
constexpr Option kJson = {"json", "", "Print the report as JSON"};
constexpr Option kHtml = {"html", "FILE", "Also write the report as one web page"};

constexpr size_t kDifferencesShown = 10;
constexpr unsigned kLargeLossBasisPoints = 500;

absl::StatusOr<std::optional<double>> ParseMinWeight(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.Value(kMinWeight);
  if (!text) return std::nullopt;
  double percent = 0;
  if (absl::SimpleAtod(absl::StripSuffix(*text, "%"), &percent) && percent >= 0 && percent <= 100) {
    return percent;
  }
  return arguments.UsageError("--min-weight takes a number from 0 to 100, not '" + *text + "'");
}

absl::StatusOr<StrictResult> CheckStrictly(const Job& job) {
  if (job.kind != ProfileKind::kInstrumentation) {
    return FileError(job.sources[0].name, "--strict needs an instrumentation profile");
  }
  std::vector<InstrumentedRecord> records;
  for (size_t i = 0; i < job.new_files.size(); ++i) {
    const std::vector<InstrumentedRecord>& more = job.new_files[i].records;
    if (more.empty()) return FileError(job.new_paths[i], "--strict needs an instrumented binary");
    records.insert(records.end(), more.begin(), more.end());
  }
  const InstrComparison comparison =
      CompareWithRecords(*job.sources[0].profile, records, job.rules, kDifferencesShown);
  StrictResult result = {comparison.identical(), comparison.first_differences};
  if (const size_t rest = comparison.differences - result.differences.size(); rest != 0) {
    result.differences.push_back("and " + std::to_string(rest) + " more");
  }
  return result;
}

std::vector<std::string> Notes(const Job& job) {
  std::vector<std::string> notes = job.Notes();
  for (size_t i = 0; i < job.new_files.size(); ++i) {
    if (job.kind != ProfileKind::kOrderFile && job.new_files[i].body_hash_kind != job.kind) {
      notes.push_back(job.new_paths[i] +
                      " has no control-flow hashes for this kind of profile, so a function whose "
                      "body changed counts as fitting");
    }
  }
  const Role role = job.tally.MainRole();
  if (BasisPoints(job.tally.Of(role, Fate::kNotFound), job.tally.Total(role)) >=
      kLargeLossBasisPoints) {
    notes.emplace_back(
        "much is not found; 'cxxremap infer PROFILE NEW' proposes the missing rules");
  }
  return notes;
}

absl::Status Write(const Report& report, const Arguments& arguments) {
  if (const std::optional<std::string> path = arguments.Value(kHtml)) {
    ShowProgress("writing " + *path);
    if (*path == "-") HideProgress();
    RETURN_IF_ERROR(
        StreamOutput(*path, [&](llvm::raw_ostream& out) { WriteHtmlReport(report, out); }));
    if (*path == "-") return absl::OkStatus();
  }
  HideProgress();
  const auto write = arguments.Has(kJson) ? WriteJsonReport : WriteTextReport;
  return StreamOutput("-", [&](llvm::raw_ostream& out) { write(report, out); });
}

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  if (!arguments.Has(kToOption)) return arguments.UsageError("check needs --to NEW");
  if (arguments.Has(kJson) && arguments.Value(kHtml) == "-") {
    return arguments.UsageError("--json and --html cannot both have standard output");
  }
  ASSIGN_OR_RETURN(const std::optional<double> min_weight, ParseMinWeight(arguments));
  ASSIGN_OR_RETURN(Job job, Job::Read(arguments));
  const Job::Source& source = job.sources[0];
  WarnEach(source.profile->Warnings());

  std::optional<StrictResult> strict;
  if (arguments.Has(kStrict)) {
    ASSIGN_OR_RETURN(strict, CheckStrictly(job));
  }
  job.MakePlans();
  ShowProgress("tracing losses and rules");
  Report report = Report::Of(*source.plan, job.rules, *job.new_build);
  report.profile = source.name;
  report.new_build = job.new_paths;
  report.notes = Notes(job);
  report.strict = strict;
  if (min_weight) report.gate = ApplyGate(report.tally, *min_weight);

  RETURN_IF_ERROR(Write(report, arguments));
  std::move(job).Abandon();
  const bool failed = (report.gate && !report.gate->passed) || (strict && !strict->passed);
  return failed ? Answer::kNo : Answer::kYes;
}

}  // namespace

Command CheckCommand() {
  return {"check",
          "PROFILE --to NEW [--to NEW]... [-r RULES]... [OPTION]...",
          "Report how much of a profile fits a build, and why not the rest",
          "old.profdata --to new-binary -r rules.txt --min-weight 95",
          1,
          1,
          {kToOption, kRulesOption, kFromOption, kMinWeight, kStrict, kJson, kHtml},
          Run};
}

}  // namespace cxxremap
