// The first pass of a job: it reads the profiles and the files of both builds.

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "cxxremap/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/gcda/naming.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/profile.h"
#include "remap/job/job.h"
#include "remap/names/rewrite/equivalent_spellings.h"
#include "remap/report/words.h"
#include "remap/support/in_order.h"
#include "remap/support/status.h"
#include "remap/symbols/gcc_notes.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {
namespace {

std::string_view KindName(ProfileKind kind) {
  switch (kind) {
    case ProfileKind::kInstrumentation:
      return "an instrumentation profile";
    case ProfileKind::kSample:
      return "a sample profile";
    case ProfileKind::kBoltData:
      return "a BOLT .fdata profile";
    case ProfileKind::kBoltYaml:
      return "a BOLT YAML profile";
    case ProfileKind::kGcda:
      return "a .gcda profile";
    case ProfileKind::kPropeller:
      return "a Propeller profile";
    case ProfileKind::kOrderFile:
      break;
  }
  return "a list of names";
}

absl::StatusOr<std::vector<Symbols>> ReadBuild(const std::vector<std::string>& paths,
                                               const Job& job) {
  std::vector<Symbols> files;
  for (const std::string& path : paths) {
    job.Step("reading " + path);
    ASSIGN_OR_RETURN(const Input input, Input::ReadFileOrFolder(path));
    ASSIGN_OR_RETURN(files.emplace_back(), ReadSymbols(input));
    job.Warn(files.back().warnings);
    if (files.back().names.empty() && files.back().warnings.empty())
      job.Warn({input.name() + ": holds no names"});
  }
  return files;
}

constexpr size_t kGuessesPerName = 8;

absl::Status CheckNames(GcdaProfile& profile, unsigned new_gcc) {
  size_t unnamed = 0;
  const gcov::Counts* of_other_gcc = nullptr;
  for (const gcov::Counts& object : profile.objects()) {
    const bool is_other = new_gcc != 0 && object.header.gcc() != new_gcc;
    if (is_other) of_other_gcc = &object;
    for (const gcov::Record& record : object.records) {
      unnamed += record.name.empty() && !object.IsExternal(record) ? 1 : 0;
    }
    const auto has_arcs = [](const gcov::Record& record) { return record.counted_arcs != 0; };
    if (is_other && !object.records.empty() && llvm::none_of(object.records, has_arcs)) {
      return FileError(object.path.file,
                       absl::StrFormat("is from GCC %d, and the new build from GCC %d, which may "
                                       "count other arcs; give the old .gcno files with --from",
                                       object.header.gcc(), new_gcc));
    }
  }
  if (of_other_gcc != nullptr) {
    profile.Warn(absl::StrFormat("is from GCC %d, so GCC %d gets only the counts of arcs",
                                 of_other_gcc->header.gcc(), new_gcc));
  }
  if (unnamed != 0) {
    profile.Warn("found no name for " + Plural(unnamed, "record") +
                 "; the old build's .gcno files have them all, for --from");
  }
  return absl::OkStatus();
}

// GCC's control-flow hashes cannot be compared with clang's, so those of the other compiler go.
void DropForeignHashes(ProfileKind kind, std::vector<Symbols>& files) {
  for (Symbols& file : files) {
    if ((file.body_hash_kind == ProfileKind::kGcda) == (kind == ProfileKind::kGcda)) continue;
    file.body_hashes.clear();
    file.body_hash_kind.reset();
    file.level.reset();
  }
}

}  // namespace

// A .gcda file knows its functions only by number. This finds their names in the files of both
// builds, and gives the profile the new build's .gcno notes, which it needs to be written. Safe to
// share between threads.
class GccNamer {
 public:
  // The files must outlive this.
  GccNamer(Rules rules, absl::Span<const Symbols> old_files, absl::Span<const Symbols> new_files);

  absl::Status Name(Profile& profile) const;

  // Without the old .gcno files, a record has only the checksum of its graph, and no count of arcs.
  // If there is such a record, this adds the new build's hashes in that form too.
  void AddGraphHashesIfGuessed(std::vector<Symbols>& new_files) const;

 private:
  void NameRecords(std::vector<gcov::Counts>& profile) const;

  Rules rules_;
  absl::Span<const Symbols> old_files_;
  absl::Span<const Symbols> new_files_;
  std::vector<const gcov::Notes*> new_objects_;
  std::shared_ptr<const gcov::NewObjects> build_;  // Null without any.
  mutable std::atomic<bool> guessed_ = false;
};

GccNamer::GccNamer(Rules rules, absl::Span<const Symbols> old_files,
                   absl::Span<const Symbols> new_files)
    : rules_(std::move(rules)), old_files_(old_files), new_files_(new_files) {
  for (const Symbols& file : new_files) {
    if (file.gcc_notes == nullptr) continue;
    for (const gcov::Notes& notes : *file.gcc_notes) new_objects_.push_back(&notes);
  }
  if (!new_objects_.empty()) build_ = std::make_shared<gcov::NewObjects>(new_objects_);
}

absl::Status GccNamer::Name(Profile& profile) const {
  auto& gcda = static_cast<GcdaProfile&>(profile);
  NameRecords(gcda.objects());
  gcda.SetNewBuild(build_);
  return CheckNames(gcda, new_objects_.empty() ? 0 : new_objects_.front()->header.gcc());
}

void GccNamer::NameRecords(std::vector<gcov::Counts>& profile) const {
  for (const Symbols& file : old_files_) {
    if (file.gcc_notes != nullptr) gcov::NameFromOldNotes(*file.gcc_notes, profile);
  }
  for (const gcov::Counts& object : profile) {
    if (llvm::any_of(object.records, [](auto& each) { return each.counted_arcs == 0; }))
      guessed_ = true;
  }
  gcov::NameFromNewNotes(new_objects_, profile);
  gcov::NameGuesser guesser(profile);
  if (!guesser.has_work()) return;
  const EquivalentSpellings spellings(rules_);
  const auto old_spellings = [&](std::string_view name) {
    return spellings.Of(name, kGuessesPerName).names;
  };
  for (const Symbols& file : old_files_) {
    for (const std::string_view name : file.names) guesser.TryOldName(name);
  }
  guesser.TryNewBuild(new_objects_, old_spellings);
  for (const Symbols& file : new_files_) {
    if (file.gcc_notes != nullptr) continue;
    for (const std::string_view name : file.names) {
      for (const std::string& old_name : old_spellings(name)) guesser.TryOldName(old_name);
    }
  }
}

void GccNamer::AddGraphHashesIfGuessed(std::vector<Symbols>& new_files) const {
  if (!guessed_) return;
  for (Symbols& file : new_files) {
    for (size_t i = 0, count = file.body_hashes.size(); i < count; ++i) {
      const BodyHash body = file.body_hashes[i];
      file.body_hashes.push_back({body.name, gcov::BodyHashOf(body.hash, 0)});
    }
  }
}

absl::StatusOr<std::unique_ptr<Job>> Job::Read(std::vector<ProfileFile> profiles,
                                               const JobOptions& options) {
  if (profiles.empty()) return absl::InvalidArgumentError("no profile is given");
  if (options.max_guessed && !(*options.max_guessed >= 0 && *options.max_guessed <= 100))
    return absl::InvalidArgumentError("the most that may be guessed is a number from 0 to 100");
  auto job = std::make_unique<Job>();
  job->options = options;
  job->Step("reading " + profiles.front().path());
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> first, profiles.front().Open());
  job->kind = first->kind();
  RETURN_IF_ERROR(job->ReadBuilds());
  RETURN_IF_ERROR(job->ReadSources(std::move(profiles), std::move(first)));
  if (job->gcc_namer_) job->gcc_namer_->AddGraphHashesIfGuessed(job->new_files);
  return job;
}

absl::Status Job::ReadBuilds() {
  ASSIGN_OR_RETURN(new_files, ReadBuild(options.to, *this));
  ASSIGN_OR_RETURN(old_files, ReadBuild(options.from, *this));
  for (Symbols& file : new_files) {
    if (kind == ProfileKind::kGcda) Warn(PrepareGccBuild(file));
  }
  DropForeignHashes(kind, new_files);
  DropForeignHashes(kind, old_files);
  if (kind == ProfileKind::kGcda)
    gcc_namer_ = std::make_shared<GccNamer>(options.rules, old_files, new_files);
  return absl::OkStatus();
}

absl::Status Job::ReadSources(std::vector<ProfileFile> files, std::unique_ptr<Profile> first) {
  using Opened = std::pair<std::unique_ptr<Profile>, Census>;
  const std::string first_name = files.front().name();
  const auto open = [&](size_t i) -> absl::StatusOr<Opened> {
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, i == 0 ? std::move(first) : files[i].Open());
    if (profile->kind() != kind) {
      return FileError(files[i].name(),
                       absl::StrFormat("%s cannot be merged with %s, which is %s",
                                       KindName(profile->kind()), first_name, KindName(kind)));
    }
    if (gcc_namer_) RETURN_IF_ERROR(gcc_namer_->Name(*profile));
    Census census = files.size() > 1 ? Census::Of(*profile) : Census();
    return Opened(std::move(profile), std::move(census));
  };

  absl::flat_hash_map<uint64_t, size_t> by_names;  // Positions in `sources`.
  return ForEachInOrder(files.size(), open, [&](size_t i, Opened opened) {
    auto& [profile, census] = opened;
    if (i + 1 < files.size()) Step("reading " + files[i + 1].path());
    const auto known = census.names ? by_names.find(*census.names) : by_names.end();
    if (known != by_names.end()) {
      Source& source = sources[known->second];
      source.Add(std::move(files[i]), census);
      return source.profile->Merge(std::move(profile));
    }
    if (!new_files.empty()) style.Add(*profile);
    const bool is_kept = sources.size() < kSourcesKept;
    if (is_kept && census.names) by_names.emplace(*census.names, sources.size());
    sources.emplace_back().Add(std::move(files[i]), is_kept ? census : Census());
    if (!is_kept) return absl::OkStatus();
    sources.back().profile = std::move(profile);
    return sources.back().profile->FinishOpening();
  });
}

absl::Status Job::Reopen(Source& source) const {
  ASSIGN_OR_RETURN(source.profile, source.files.front().Open());
  RETURN_IF_ERROR(source.profile->FinishOpening());
  if (source.profile->kind() != kind) return FileError(source.name(), "changed while in use");
  return gcc_namer_ ? gcc_namer_->Name(*source.profile) : absl::OkStatus();
}

}  // namespace cxxremap
