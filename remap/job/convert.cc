// The passes of `convert`. RunConvert(), at the end, lists them.

#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/advise/infer/from_files.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/job/job.h"
#include "remap/names/profile_name.h"
#include "remap/report/summary.h"
#include "remap/support/output.h"
#include "remap/support/status.h"
#include "remap/symbols/declaration_lines.h"

namespace cxxremap {
namespace {

using Format = WriteOptions::Format;

// Infers from each source separately, since some may be from before the rename and some from after.
absl::StatusOr<std::string> InferMissingRules(Job& job) {
  std::string text;
  RETURN_IF_ERROR(job.ForEachSource([&](Source& source) {
    job.Step("inferring rules for " + source.name());
    const InferredRules inferred =
        InferRules(*source.profile, job.old_files, job.new_files, job.options.rules);
    text += "# Rules inferred for " + source.name() + "\n" + inferred.text + "\n";
    job.options.rules = inferred.rules;
    return absl::OkStatus();
  }));
  return text;
}

// Leaves the sum of all the profiles in the first.
absl::StatusOr<Tally> RenameAndMerge(Job& job, bool absolute_lines) {
  std::optional<DeclarationLines> lines;
  if (absolute_lines) {
    job.Step("reading declaration lines");
    ASSIGN_OR_RETURN(lines, DeclarationLines::Read(job.options.to));
  }
  Tally tally;
  std::mutex mutex;  // For the tally.
  const auto rename = [&](Source& source) {
    auto judging = std::async(std::launch::async, [&] {
      const std::lock_guard lock(mutex);
      source.CountFindings(tally);
    });
    RETURN_IF_ERROR(
        ApplyMove(std::exchange(source.moved, {}), *source.resolution, *source.profile));
    // The lines are looked up by the new names.
    const auto line_of = [&](uint64_t hash) { return lines->Find(hash); };
    return lines ? source.profile->MakeLinesRelative(line_of) : absl::OkStatus();
  };
  Source& first = job.sources.front();
  job.Step("renaming " + first.name());
  RETURN_IF_ERROR(job.ForEachSource(rename, [&](Source& source) {
    if (&source == &first) return absl::OkStatus();
    job.Step("merging " + source.name());
    absl::Status merged = first.profile->Merge(std::move(source.profile));
    source.resolution.reset();
    return merged;
  }));
  return tally;
}

// Before LLVM 18, a colon followed a function's file, and now a semicolon does. A compiler looks up
// only one of the two, so if the inputs had both, their records are added up as they are within one
// profile. The sum then points into `resolution`.
absl::Status JoinSeparators(const Job& job, std::optional<Resolution>& resolution) {
  Profile& sum = *job.sources[0].profile;
  const bool are_alike = job.sources.size() == 1 && !job.sources[0].addends.differ();
  if (are_alike || sum.convention() != Convention::kIr) return absl::OkStatus();
  bool has_colon = false;
  sum.ForEachUse([&](const NameUse& use) { has_colon |= ProfileName::Split(use.name).HasColon(); });
  if (!has_colon) return absl::OkStatus();
  return sum.Rename(resolution.emplace(Resolver(Rules()).Resolve(OldNames(sum), nullptr)));
}

absl::Status Write(const Job& job, const WriteOptions& options, const std::string& output) {
  Profile& sum = *job.sources[0].profile;
  if (job.kind == ProfileKind::kGcda) {
    job.Step("");
    return static_cast<GcdaProfile&>(sum).WriteTo(options, output);
  }
  return WriteOutput(output, [&](llvm::raw_pwrite_stream& out) {
    absl::Status status = sum.Write(options, out);
    job.Step("");
    return status;
  });
}

std::string Summary(const Job& job, const Tally& tally) {
  std::vector<RecordOutcome> outcomes;
  for (const RecordOutcome outcome :
       PossibleOutcomes(job.new_build != nullptr, job.estimates() != nullptr)) {
    const auto occurs = [&](Role role) { return tally.Of(role, outcome).count != 0; };
    const bool is_rare =
        outcome == RecordOutcome::kBodyChanged || outcome == RecordOutcome::kUnparseable;
    if (!is_rare || llvm::any_of(kRoles, occurs)) outcomes.push_back(outcome);
  }
  std::string text = SummaryTable(tally, outcomes);
  if (job.estimates() != nullptr) text += TrustSummary(job.estimates()->trust);
  for (const std::string& note : job.Notes(tally)) text += "note: " + note + "\n";
  return text;
}

Conversion Summarize(const Job& job, const Tally& tally, std::string inferred_rules) {
  Conversion conversion;
  conversion.inferred_rules = std::move(inferred_rules);
  conversion.fit_percent = tally.FitBasisPoints() / 100.0;
  conversion.percent_with_estimates = tally.UsableBasisPoints() / 100.0;
  conversion.summary = Summary(job, tally);
  if (job.estimates() != nullptr)
    conversion.guessed_percent = TrustShares::Of(job.estimates()->trust.total).guessed / 100.0;
  if (job.options.max_guessed) {
    const Gate gate = GuessedGate(job.estimates()->trust, *job.options.max_guessed);
    conversion.passed = gate.passed;
    conversion.summary += GateLine("--max-guessed", gate);
  }
  return conversion;
}

}  // namespace

absl::StatusOr<Conversion> RunConvert(const std::vector<std::string>& profiles,
                                      const std::string& output, const ConvertOptions& options) {
  ASSIGN_OR_RETURN(std::vector<ProfileFile> files, ListProfiles(profiles, options.weights, output));
  ASSIGN_OR_RETURN(const std::unique_ptr<Job> job,
                   Job::Read(std::move(files), options, /*keeps_apart=*/options.infer));
  std::string inferred_rules;
  if (options.infer) {
    ASSIGN_OR_RETURN(inferred_rules, InferMissingRules(*job));
  }
  job->MatchNames(/*keeps_uniq=*/options.format == Format::kText ||
                  options.format == Format::kBinary);
  if (options.absolute_lines && job->MovesSamples()) {
    return absl::InvalidArgumentError(
        "outlines move only line offsets; first convert with --absolute-lines and the old binary");
  }
  RETURN_IF_ERROR(job->ConfirmSums());
  RETURN_IF_ERROR(job->EstimateChangedBodies());
  job->StartWarnings();
  ASSIGN_OR_RETURN(const Tally tally, RenameAndMerge(*job, options.absolute_lines));

  job->Step("writing " + output);
  Profile& sum = *job->sources[0].profile;
  if (job->estimation != nullptr) job->estimation->AddRecordsTo(sum);
  std::optional<Resolution> joined;
  RETURN_IF_ERROR(JoinSeparators(*job, joined));
  RETURN_IF_ERROR(
      Write(*job, {options.format, options.version, OldestClang(job->new_files)}, output));
  job->Warn(sum.Warnings());  // Merging and writing may have added some.
  return Summarize(*job, tally, std::move(inferred_rules));
}

}  // namespace cxxremap
