#include "remap/job/estimation.h"

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/instr/indexed.h"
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

// Fails if the outlines of one option seem to be from both builds: they have two versions of a
// source, and one of those is the only version that the other option has. Two versions alone prove
// nothing, since one command may be run in two folders, on different files of the same name.
absl::Status CheckIsOfOneBuild(const std::vector<Symbols>& files, const Outline& own,
                               const Outline& other, const std::string& option) {
  if (llvm::count_if(files, IsOutline) == 1) return absl::OkStatus();
  const auto versions_of = [](const Outline& outline) {
    std::map<std::pair<std::string, uint64_t>, std::set<uint64_t>> versions;
    for (const outline::Unit& unit : outline.units)
      versions[{outline.strings[unit.source], unit.command}].insert(DigestOfInputs(outline, unit));
    return versions;
  };
  auto others = versions_of(other);
  for (const auto& [command, versions] : versions_of(own)) {
    const std::set<uint64_t>& in_other = others[command];
    if (versions.size() > 1 && in_other.size() == 1 && versions.count(*in_other.begin()) != 0) {
      return absl::InvalidArgumentError("the outlines of " + option + " have " + command.first +
                                        " both before and after the change; give it those of one "
                                        "build alone");
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool HasOutline(const std::vector<Symbols>& files) { return llvm::any_of(files, IsOutline); }

absl::StatusOr<Outlines> JoinOutlines(const std::vector<Symbols>& old_files,
                                      const std::vector<Symbols>& new_files) {
  Outlines outlines = {Joined(old_files), Joined(new_files)};
  RETURN_IF_ERROR(CheckIsOfOneBuild(old_files, *outlines.first, *outlines.second, "--from"));
  RETURN_IF_ERROR(CheckIsOfOneBuild(new_files, *outlines.second, *outlines.first, "--to"));
  return outlines;
}

bool HasBlockCounts(const instr::Data& profile) {
  constexpr uint64_t kKinds = instr::kIrLevel | instr::kByteCoverage | instr::kEntryOnly;
  return (profile.flags & kKinds) == instr::kIrLevel;
}

bool CanBeEstimated(const Profile& profile) {
  return profile.kind() == ProfileKind::kInstrumentation && HasBlockCounts(InstrData(profile));
}

absl::Status Estimation::Add(const Profile& profile, const Resolution& resolution) {
  for (const Decision& decision : resolution.decisions()) {
    if (decision.outcome == RecordOutcome::kAmbiguous)
      matches_.ambiguous.insert(Keep(decision.old_name));
    if (IsMatched(decision.outcome))
      matches_.names.try_emplace(Keep(decision.old_name), Keep(decision.new_name));
  }
  const instr::Data& data = InstrData(profile);
  for (const InstrRecord& record : data.records) {
    instr::ForEachTarget(record, [&](size_t, const ValueCount& target) {
      if (matches_.targets.contains(target.value)) return;
      const auto name = data.names.find(target.value);
      matches_.targets[target.value] = name != data.names.end()
                                           ? NameHash(resolution.NewName(name->second))
                                           : resolution.NewHash(target.value);
    });
  }
  instr::Data records;
  records.file = data.file;
  records.flags = data.flags;
  records.records = data.records;
  RETURN_IF_ERROR(
      running_sum_.Add(std::move(records), [this](std::string_view text) { return Keep(text); }));
  sum_.summaries = data.summaries;  // An excerpt has those of the whole profile.
  return absl::OkStatus();
}

absl::Status Estimation::Finish(const JobOptions& options, const std::vector<Symbols>& old_files,
                                const std::vector<Symbols>& new_files) {
  ASSIGN_OR_RETURN(const Outlines outlines, JoinOutlines(old_files, new_files));
  old_outline_ = outline::ForCounters(outlines.first);
  new_outline_ = outline::ForCounters(outlines.second);
  return Estimate(options.rules, *old_outline_, *new_outline_, /*module=*/nullptr);
}

absl::Status Estimation::Estimate(const Rules& rules, const Outline& old_outline,
                                  const Outline& new_outline, const estimate::OneModule* module) {
  sum_.Combine();
  ASSIGN_OR_RETURN(estimates_, estimate::EstimateProfile(sum_, rules, matches_, old_outline,
                                                         new_outline, module));
  return absl::OkStatus();
}

std::vector<std::string> Estimation::Warnings() const {
  std::vector<std::string> warnings = estimates_.warnings;
  for (std::string& warning : warnings) warning.insert(0, sum_.file + ": ");
  return warnings;
}

std::vector<std::string> Estimation::Notes() const {
  std::vector<std::string> notes;
  const size_t without_old_record = llvm::count_if(
      estimates_.added, [](const estimate::Estimate& each) { return !each.before.function; });
  if (without_old_record != 0) {
    notes.push_back("also estimated: " + Plural(without_old_record, "new function") +
                    " with no old record");
  }
  if (estimates_.context_sensitive_left_out != 0) {
    notes.push_back("left out " +
                    Plural(estimates_.context_sensitive_left_out, "context-sensitive record") +
                    " of changed bodies, which cannot be estimated");
  }
  return notes;
}

void Estimation::AddRecordsTo(Profile& profile) const {
  if (estimates_.added.empty() && estimates_.verdicts.left_out.empty()) return;
  std::vector<InstrRecord> records;
  records.reserve(estimates_.added.size());
  for (const estimate::Estimate& each : estimates_.added) records.push_back(each.record);
  AddEstimatedRecords(std::move(records), instr::EncodeSummaries(sum_), profile);
}

}  // namespace cxxremap
