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
#include "remap/api/job.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/names/profile_name.h"
#include "remap/report/summary.h"
#include "remap/support/output.h"
#include "remap/support/status.h"
#include "remap/symbols/declaration_lines.h"

namespace cxxremap {
namespace {

using Format = WriteOptions::Format;

// Each source on its own, since one may be from after the rename.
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
    const Census census = source.files.size() > 1 ? Census::Of(*source.profile) : Census();
    auto judging = std::async(std::launch::async, [&] {
      const auto [findings, counts] = source.Findings(census);
      const std::lock_guard lock(mutex);
      for (const auto& [finding, files] : llvm::zip(findings, counts)) tally.Add(finding, files);
    });
    RETURN_IF_ERROR(source.profile->Rename(*source.resolution));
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

// Before LLVM 18, ':' followed a function's file. A compiler takes only one of the two spellings,
// so where the inputs had both, they must be joined as they are within one profile.
std::optional<Resolution> JoinSeparators(const Job& job) {
  const Profile& sum = *job.sources[0].profile;
  if (job.sources.size() == 1 || sum.convention() != Convention::kIr) return std::nullopt;
  bool has_colon = false;
  sum.ForEachUse(
      [&](const NameUse& use) { has_colon |= ProfileName::Split(use.name).separator == ':'; });
  if (!has_colon) return std::nullopt;
  return Resolver(Rules()).Resolve(OldNames(sum), nullptr);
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
       PossibleOutcomes(job.new_build != nullptr, job.estimation != nullptr)) {
    const auto occurs = [&](Role role) { return tally.Of(role, outcome).count != 0; };
    const bool is_rare =
        outcome == RecordOutcome::kBodyChanged || outcome == RecordOutcome::kUnparseable;
    if (!is_rare || llvm::any_of(kRoles, occurs)) outcomes.push_back(outcome);
  }
  std::string text = SummaryTable(tally, outcomes);
  if (job.estimation != nullptr) text += TrustSummary(job.estimates()->trust);
  for (const std::string& note : job.Notes(tally)) text += "note: " + note + "\n";
  return text;
}

}  // namespace

absl::StatusOr<Conversion> Convert(const std::vector<std::string>& profiles,
                                   const std::string& output, const ConvertOptions& options) {
  if ((options.infer || options.absolute_lines) && options.to.empty()) {
    return absl::InvalidArgumentError("inferring rules or lines needs the files of the new build");
  }
  ASSIGN_OR_RETURN(std::vector<ProfileFile> files, ListProfiles(profiles, options.weights, output));
  ASSIGN_OR_RETURN(const std::unique_ptr<Job> owner, Job::Read(std::move(files), options));
  Job& job = *owner;
  Conversion conversion;
  if (options.infer) {
    ASSIGN_OR_RETURN(conversion.inferred_rules, InferMissingRules(job));
  }
  RETURN_IF_ERROR(job.Resolve(/*keeps_uniq=*/options.format == Format::kText ||
                              options.format == Format::kBinary));
  ASSIGN_OR_RETURN(const Tally tally, RenameAndMerge(job, options.absolute_lines));

  job.Step("writing " + output);
  Profile& sum = *job.sources[0].profile;
  if (job.estimation != nullptr) job.estimation->AddRecordsTo(sum);
  const std::optional<Resolution> joined = JoinSeparators(job);
  if (joined) RETURN_IF_ERROR(sum.Rename(*joined));
  RETURN_IF_ERROR(
      Write(job, {options.format, options.version, OldestClang(job.new_files)}, output));
  job.Warn(sum.Warnings());  // With those of merging and writing.
  conversion.fit_percent = tally.FitBasisPoints() / 100.0;
  conversion.percent_with_estimates = tally.UsableBasisPoints() / 100.0;
  conversion.summary = Summary(job, tally);
  if (job.estimation != nullptr)
    conversion.guessed_percent = TrustShares::Of(job.estimates()->trust.total).guessed / 100.0;
  if (options.max_guessed) {
    const Gate gate = GuessedGate(job.estimates()->trust, *options.max_guessed);
    conversion.passed = gate.passed;
    conversion.summary += GateLine("--max-guessed", gate);
  }
  return conversion;
}

}  // namespace cxxremap
