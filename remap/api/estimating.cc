// The step of a Job that needs outlines of both builds.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/api/job.h"
#include "remap/estimate/estimate.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/report/words.h"
#include "remap/support/status.h"
#include "remap/symbols/outline/builder.h"

namespace cxxremap {
namespace {

using outline::Outline;

bool IsOutline(const Symbols& file) { return file.outline != nullptr; }

// All the outlines among these files as one.
std::shared_ptr<const Outline> Joined(const std::vector<Symbols>& files) {
  if (llvm::count_if(files, IsOutline) == 1) return llvm::find_if(files, IsOutline)->outline;
  outline::Builder builder;
  for (const Symbols& file : llvm::make_filter_range(files, IsOutline)) {
    builder.Import(*file.outline, file.outline->units);
  }
  return std::make_shared<const Outline>(outline::Sorted(std::move(builder).Finish()));
}

// An outline shows the counters of -fprofile-generate, and of no other way to profile.
bool CanBeEstimated(const Job& job) {
  constexpr uint64_t kKinds = instr::kIrLevel | instr::kByteCoverage | instr::kEntryOnly;
  return job.kind == ProfileKind::kInstrumentation &&
         llvm::all_of(job.sources, [](const Job::Source& source) {
           return (InstrData(*source.profile).flags & kKinds) == instr::kIrLevel;
         });
}

// One estimate from the sum of the profiles is better, and quicker, than the sum of an estimate
// from each.
instr::Data SumOfRecords(const std::vector<Job::Source>& sources) {
  instr::Data sum;
  sum.file = sources.size() == 1 ? sources[0].name : "the sum of the profiles";
  sum.flags = InstrData(*sources[0].profile).flags;
  for (const Job::Source& source : sources) {
    llvm::append_range(sum.records, InstrData(*source.profile).records);
  }
  sum.Combine();
  return sum;
}

}  // namespace

absl::Status Job::Estimate() {
  if (llvm::none_of(old_files, IsOutline) || llvm::none_of(new_files, IsOutline))
    return absl::OkStatus();
  if (!CanBeEstimated(*this)) {
    Warn({"nothing is estimated, since outlines serve only the counts of -fprofile-generate"});
    return absl::OkStatus();
  }
  Step("estimating");
  old_outline = Joined(old_files);
  new_outline = Joined(new_files);
  const auto name = [&](std::string_view old_name) {
    std::string_view match;
    for (size_t i = 0; i < sources.size() && match.empty(); ++i)
      match = sources[i].resolution->MatchOf(old_name);
    return match;
  };
  const auto target = [&](uint64_t hash) {
    for (const Source& source : sources) {
      const auto& names = InstrData(*source.profile).names;
      const auto known = names.find(hash);
      if (known != names.end()) return NameHash(source.resolution->NewName(known->second));
      if (const uint64_t moved = source.resolution->NewHash(hash); moved != hash) return moved;
    }
    return hash;
  };
  const instr::Data sum = SumOfRecords(sources);
  ASSIGN_OR_RETURN(
      estimate::Estimates found,
      estimate::EstimateProfile(sum, options.rules, {name, target}, *old_outline, *new_outline));
  estimates = std::make_unique<const estimate::Estimates>(std::move(found));
  for (const std::string& warning : estimates->warnings) Warn({sum.file + ": " + warning});
  for (Source& source : sources)
    source.resolution->Adopt(*estimates, /*adds_records=*/&source == sources.data());
  return absl::OkStatus();
}

std::vector<std::string> Job::NotesOnEstimates(const Tally& tally) const {
  if (estimates == nullptr) {
    if (tally.Of(Role::kFunction, RecordOutcome::kBodyChanged).weight == 0 ||
        !CanBeEstimated(*this))
      return {};
    return {
        "changed bodies can be estimated: run 'cxxremap outline compile_commands.json' on both "
        "builds, and pass the results as --from and --to"};
  }
  std::vector<std::string> notes;
  const size_t guessed = llvm::count_if(estimates->added, [](const estimate::Estimate& each) {
    return each.before.function == nullptr;
  });
  if (guessed != 0) {
    notes.push_back("also estimated: " + Plural(guessed, "new function") + " with no old record");
  }
  const size_t left_out = llvm::count_if(estimates->superseded, [](const auto& each) {
    return each.second == estimate::Superseded::kContextSensitive;
  });
  if (left_out != 0) {
    notes.push_back("left out " + Plural(left_out, "context-sensitive record") +
                    " of changed bodies, which cannot be estimated");
  }
  return notes;
}

}  // namespace cxxremap
