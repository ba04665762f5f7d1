#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/advise/infer/from_files.h"
#include "remap/api/job.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/report/summary.h"
#include "remap/support/output.h"
#include "remap/support/status.h"
#include "remap/symbols/declaration_lines.h"

namespace cxxremap {
namespace {

using Format = WriteOptions::Format;

// Each profile on its own, since one may be from after the rename.
std::string InferMissingRules(Job& job) {
  std::string text;
  for (const Job::Source& source : job.sources) {
    job.Step("inferring rules for " + source.name);
    const InferredRules inferred =
        InferRules(*source.profile, job.old_files, job.new_files, job.options.rules);
    text += "# Rules inferred for " + source.name + "\n" + inferred.text + "\n";
    job.options.rules = inferred.rules;
  }
  return text;
}

// Renaming comes first, since the lines are looked up by the new names.
absl::Status MakeLinesRelative(Job& job) {
  job.Step("reading declaration lines");
  ASSIGN_OR_RETURN(const DeclarationLines lines, DeclarationLines::Read(job.options.to));
  for (Job::Source& source : job.sources) {
    RETURN_IF_ERROR(
        source.profile->MakeLinesRelative([&lines](uint64_t hash) { return lines.Find(hash); }));
  }
  return absl::OkStatus();
}

// Leaves the sum of all the profiles in the first.
absl::Status RenameAndMerge(Job& job, bool absolute_lines) {
  for (Job::Source& source : job.sources) {
    job.Step("renaming " + source.name);
    RETURN_IF_ERROR(source.profile->Rename(*source.resolution));
  }
  if (absolute_lines) RETURN_IF_ERROR(MakeLinesRelative(job));
  for (size_t i = 1; i < job.sources.size(); ++i) {
    job.Step("merging " + job.sources[i].name);
    RETURN_IF_ERROR(job.sources[0].profile->Merge(std::move(job.sources[i].profile)));
  }
  return absl::OkStatus();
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
       PossibleOutcomes(job.new_build != nullptr, job.estimates != nullptr)) {
    const auto occurs = [&](Role role) { return tally.Of(role, outcome).count != 0; };
    const bool is_rare =
        outcome == RecordOutcome::kBodyChanged || outcome == RecordOutcome::kUnparseable;
    if (!is_rare || llvm::any_of(kRoles, occurs)) outcomes.push_back(outcome);
  }
  std::string text = SummaryTable(tally, outcomes);
  for (const std::string& note : job.Notes(tally)) text += "note: " + note + "\n";
  return text;
}

}  // namespace

absl::StatusOr<Conversion> Convert(const std::vector<std::string>& profiles,
                                   const std::string& output, const ConvertOptions& options) {
  if ((options.infer || options.absolute_lines) && options.to.empty()) {
    return absl::InvalidArgumentError("inferring rules or lines needs the files of the new build");
  }
  ASSIGN_OR_RETURN(Job job, Job::Read(profiles, options));
  Conversion conversion;
  if (options.infer) conversion.inferred_rules = InferMissingRules(job);
  job.Resolve(/*keeps_uniq=*/options.format == Format::kText || options.format == Format::kBinary);
  RETURN_IF_ERROR(job.Estimate());
  Tally tally;
  for (const Job::Source& source : job.sources) {
    for (const Finding& finding : source.resolution->Findings()) tally.Add(finding);
  }
  RETURN_IF_ERROR(RenameAndMerge(job, options.absolute_lines));

  job.Step("writing " + output);
  Profile& sum = *job.sources[0].profile;
  RETURN_IF_ERROR(
      Write(job, {options.format, options.version, OldestClang(job.new_files)}, output));
  job.Warn(sum.Warnings());  // With those of merging and writing.
  conversion.fit_percent = tally.FitBasisPoints() / 100.0;
  conversion.percent_with_estimates = tally.UsableBasisPoints() / 100.0;
  conversion.summary = Summary(job, tally);
  return conversion;
}

}  // namespace cxxremap
