#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/advise/infer/from_files.h"
#include "remap/api/job.h"
#include "remap/api/strict.h"
#include "remap/report/report.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {

struct CheckReport::State {
  std::unique_ptr<Job> job;
  Report report;  // Points into the job.
};

namespace {

constexpr size_t kDifferencesShown = 10;
constexpr unsigned kLargeLossBasisPoints = 500;

absl::StatusOr<StrictResult> CheckStrictly(const Job& job) {
  if (job.kind != ProfileKind::kInstrumentation) {
    return FileError(job.sources[0].name(), "--strict needs an instrumentation profile");
  }
  for (const auto& [path, file] : llvm::zip(job.options.to, job.new_files)) {
    if (file.records.empty()) return FileError(path, "--strict needs an instrumented binary");
  }
  const InstrComparison comparison = CompareWithRecords(*job.sources[0].profile, job.new_files,
                                                        job.options.rules, kDifferencesShown);
  StrictResult result = {comparison.identical(), comparison.first_differences};
  if (const size_t rest = comparison.differences - result.differences.size(); rest != 0) {
    result.differences.push_back("and " + std::to_string(rest) + " more");
  }
  return result;
}

// Tries it first, as the rules at hand may well be all that `infer` can find.
bool InferWouldHelp(const Job& job, const Tally& tally) {
  const Role role = tally.MainRole();
  if (BasisPoints(tally.Of(role, RecordOutcome::kNotFound), tally.Total(role)) <
      kLargeLossBasisPoints) {
    return false;
  }
  job.Step("looking for missing rules");
  return InferRules(*job.sources[0].profile, job.old_files, job.new_files, job.options.rules)
             .accepted != 0;
}

void WriteAs(CheckReport::Format format, const Report& report, llvm::raw_ostream& out) {
  if (format == CheckReport::Format::kText) return WriteTextReport(report, out);
  (format == CheckReport::Format::kJson ? WriteJsonReport : WriteHtmlReport)(report, out);
}

}  // namespace

absl::StatusOr<CheckReport> Check(const std::string& profile, const CheckOptions& options) {
  if (options.to.empty())
    return absl::InvalidArgumentError("a check needs the files of the new build");
  for (const std::optional<double>& minimum :
       {options.min_weight, options.min_weight_with_estimates}) {
    if (minimum && !(*minimum >= 0 && *minimum <= 100)) {
      return absl::InvalidArgumentError("a minimum weight is a number from 0 to 100");
    }
  }
  auto state = std::make_shared<CheckReport::State>();
  ASSIGN_OR_RETURN(state->job, Job::Read({{profile, 1}}, options));
  Job& job = *state->job;
  const Source& source = job.sources[0];
  std::optional<StrictResult> strict;
  if (options.strict) {
    ASSIGN_OR_RETURN(strict, CheckStrictly(job));
  }
  RETURN_IF_ERROR(job.Resolve());
  job.Warn(source.profile->Warnings());

  job.Step("tracing losses and rules");
  Report& report = state->report =
      Report::Of(*source.resolution, options.rules, *job.new_build, job.estimates());
  report.profile = source.name();
  report.new_build = options.to;
  report.notes = job.Notes(report.tally);
  if (InferWouldHelp(job, report.tally)) {
    report.notes.emplace_back(
        "much is not found; 'cxxremap infer PROFILE NEW' proposes the missing rules");
  }
  report.strict = strict;
  const Role role = report.tally.MainRole();
  if (options.min_weight) {
    report.gate = ApplyGate(report.tally.Fitting(role), report.total(), *options.min_weight);
  }
  if (options.min_weight_with_estimates) {
    report.gate_with_estimates =
        ApplyGate(report.tally.Usable(role), report.total(), *options.min_weight_with_estimates);
  }
  if (options.max_guessed)
    report.gate_on_guesses = GuessedGate(report.estimates->trust, *options.max_guessed);
  return CheckReport(std::move(state));
}

double CheckReport::fit_percent() const { return state_->report.tally.FitBasisPoints() / 100.0; }

double CheckReport::percent_with_estimates() const {
  return state_->report.tally.UsableBasisPoints() / 100.0;
}

std::optional<double> CheckReport::guessed_percent() const {
  const estimate::Estimates* estimates = state_->report.estimates;
  if (estimates == nullptr) return std::nullopt;
  return TrustShares::Of(estimates->trust.total).guessed / 100.0;
}

bool CheckReport::bodies_compared() const { return !state_->report.by_names_alone; }

bool CheckReport::passed() const {
  const Report& report = state_->report;
  const auto holds = [](const auto& gate) { return !gate || gate->passed; };
  return holds(report.gate) && holds(report.gate_with_estimates) && holds(report.gate_on_guesses) &&
         holds(report.strict);
}

std::string CheckReport::ToString(Format format) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  WriteAs(format, state_->report, out);
  return text;
}

absl::Status CheckReport::Write(Format format, const std::string& path) const {
  return StreamOutput(path, [&](llvm::raw_ostream& out) { WriteAs(format, state_->report, out); });
}

}  // namespace cxxremap
