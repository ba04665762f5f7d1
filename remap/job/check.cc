// The passes of `check`. RunCheck(), at the end, lists them.

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/infer/from_files.h"
#include "remap/job/job.h"
#include "remap/job/strict.h"
#include "remap/report/report.h"
#include "remap/support/status.h"

namespace cxxremap {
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
  const InstrComparison comparison = CompareWithRecords(
      *job.sources[0].profile, *job.sources[0].resolution, job.new_files, kDifferencesShown);
  StrictResult result = {comparison.identical(), comparison.first_differences};
  if (const size_t rest = comparison.differences - result.differences.size(); rest != 0) {
    result.differences.push_back("and " + std::to_string(rest) + " more");
  }
  return result;
}

// Runs the inference before it is recommended, since it may find nothing beyond the given rules.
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

Report MakeReport(const Job& job) {
  job.Step("tracing losses and rules");
  const Source& source = job.sources[0];
  Report report =
      Report::Of(*source.resolution, job.options.rules, *job.new_build, job.estimates());
  report.profile = source.name();
  report.new_build = job.options.to;
  report.notes = job.Notes(report.tally);
  if (InferWouldHelp(job, report.tally)) {
    report.notes.emplace_back(
        "much is not found; 'cxxremap infer PROFILE NEW' proposes the missing rules");
  }
  return report;
}

void ApplyGates(const CheckOptions& options, Report& report) {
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
}

}  // namespace

absl::StatusOr<FinishedCheck> RunCheck(const std::string& profile, const CheckOptions& options) {
  ASSIGN_OR_RETURN(std::unique_ptr<Job> job, Job::Read({{profile, 1}}, options));
  job->MatchNames();
  std::optional<StrictResult> strict;
  if (options.strict) {  // Before estimating, whose pairs are not exact.
    ASSIGN_OR_RETURN(strict, CheckStrictly(*job));
  }
  RETURN_IF_ERROR(job->EstimateChangedBodies());
  job->StartWarnings();
  job->Warn(job->sources[0].profile->Warnings());
  Report report = MakeReport(*job);
  report.strict = std::move(strict);
  ApplyGates(options, report);
  return FinishedCheck{std::move(job), std::move(report)};
}

}  // namespace cxxremap
