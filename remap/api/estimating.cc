// The step of a Job that needs outlines of both builds.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/StringSaver.h"
#include "remap/api/job.h"
#include "remap/estimate/estimate.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/outline/builder.h"
#include "remap/report/words.h"
#include "remap/support/status.h"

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

// An outline shows the counters of -fprofile-generate, and of no other way to profile. Profiles
// that differ in this cannot be merged, so the first speaks for all.
bool CanBeEstimated(const Job& job) {
  constexpr uint64_t kKinds = instr::kIrLevel | instr::kByteCoverage | instr::kEntryOnly;
  return job.kind == ProfileKind::kInstrumentation &&
         (InstrData(*job.sources.front().profile).flags & kKinds) == instr::kIrLevel;
}

// One estimate from the sum of the profiles is better, and quicker, than the sum of an estimate
// from each. Where their resolutions differ, the first to know a name stands.
class SumOfSources {
 public:
  SumOfSources(std::string file, llvm::BumpPtrAllocator& arena) : saver_(arena) {
    data_.file = std::move(file);
  }

  absl::Status Add(const Source& source) {
    const instr::Data& data = InstrData(*source.profile);
    const Resolution& resolution = *source.resolution;
    for (const Decision& decision : resolution.decisions()) {
      const std::string_view match = resolution.MatchOf(decision.old_name);
      if (!match.empty()) matches_.try_emplace(Keep(decision.old_name), Keep(match));
    }
    for (const auto& [hash, name] : data.names) {
      if (!targets_.contains(hash)) targets_[hash] = NameHash(resolution.NewName(name));
    }
    for (const InstrRecord& record : data.records) {
      instr::ForEachTarget(record, [&](size_t, const ValueCount& target) {
        const uint64_t moved = resolution.NewHash(target.value);
        if (moved != target.value) targets_.try_emplace(target.value, moved);
      });
    }
    instr::Data records;
    records.file = data.file;
    records.flags = data.flags;
    records.records = data.records;
    return sum_.Add(std::move(records), [this](std::string_view text) { return Keep(text); });
  }

  const instr::Data& Finish() {
    data_.Combine();
    return data_;
  }

  std::string_view MatchOf(std::string_view old_name) const {
    const auto found = matches_.find(old_name);
    return found != matches_.end() ? found->second : "";
  }

  uint64_t NewTarget(uint64_t hash) const {
    const auto found = targets_.find(hash);
    return found != targets_.end() ? found->second : hash;
  }

 private:
  std::string_view Keep(llvm::StringRef text) { return saver_.save(text); }

  llvm::UniqueStringSaver saver_;
  instr::Data data_;
  instr::RunningSum sum_{data_};
  NameMap<std::string_view> matches_;
  absl::flat_hash_map<uint64_t, uint64_t> targets_;
};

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
  const bool is_one = sources.size() == 1 && sources[0].files.size() == 1;
  SumOfSources all(is_one ? sources[0].name() : "the sum of the profiles", estimated_names_);
  RETURN_IF_ERROR(ForEachSource([&](Source& source) { return all.Add(source); }));
  const auto name = [&](std::string_view old_name) { return all.MatchOf(old_name); };
  const auto target = [&](uint64_t hash) { return all.NewTarget(hash); };
  const instr::Data& sum = all.Finish();
  ASSIGN_OR_RETURN(
      estimate::Estimates found,
      estimate::EstimateProfile(sum, options.rules, {name, target}, *old_outline, *new_outline));
  estimates = std::make_unique<const estimate::Estimates>(std::move(found));
  for (const std::string& warning : estimates->warnings) Warn({sum.file + ": " + warning});
  for (Source& source : sources) {
    if (source.resolution == nullptr) continue;
    source.resolution->Adopt(*estimates, /*adds_records=*/&source == sources.data());
  }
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
