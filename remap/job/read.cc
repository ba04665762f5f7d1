// The first pass of a job: it reads the profiles and the files of both builds.

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "cxxremap/rewriter.h"
#include "cxxremap/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/gcda/naming.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/profile.h"
#include "remap/job/job.h"
#include "remap/names/name_map.h"
#include "remap/names/rewrite/equivalent_spellings.h"
#include "remap/names/rules/rule_set.h"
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

// Finds the source that a profile can be added to before it is matched. Profiles with different
// names add up only if they seem to be from the same side of the change, since the old and the new
// name of a function would compete in their sum.
class SourceFinder {
 public:
  SourceFinder(const Rules& rules, bool keeps_apart) : rules_(rules), keeps_apart_(keeps_apart) {}

  // Offers the profile of the next source, which must outlive this.
  void AddSource(const Profile& sum, const Census& census) {
    if (census.names) by_names_.emplace(*census.names, sums_.size());
    sums_.push_back({&sum, census.family, std::nullopt});
  }

  // Returns the source's position.
  std::optional<size_t> Find(const Profile& profile, const Census& census) {
    if (!census.names) return std::nullopt;
    if (const auto known = by_names_.find(*census.names); known != by_names_.end())
      return known->second;
    if (keeps_apart_ || !census.family || sums_.empty()) return std::nullopt;
    const bool has_old_name = HasOldName(profile);
    for (auto [position, sum] : llvm::enumerate(sums_)) {
      if (sum.family != census.family) continue;
      if (!sum.has_old_name) sum.has_old_name = HasOldName(*sum.profile);
      if (*sum.has_old_name == has_old_name) return by_names_[*census.names] = position;
    }
    return std::nullopt;
  }

 private:
  struct Sum {
    const Profile* profile;
    std::optional<uint64_t> family;
    std::optional<bool> has_old_name;  // Found out on first use.
  };

  // Whether some rule applies to one of its names. A wrong answer would only cost time.
  bool HasOldName(const Profile& profile) {
    if (RuleSet::Of(rules_).rules().empty()) return false;
    if (!forward_) forward_.emplace(rules_);
    if (profile.kind() == ProfileKind::kInstrumentation) {  // Its records have their hashes.
      return llvm::any_of(InstrData(profile).records, [this](const InstrRecord& record) {
        return IsOld(record.name, record.name_hash);
      });
    }
    bool found = false;
    profile.ForEachUse([&](const NameUse& use) {
      found = found || (!use.name.empty() && IsOld(use.name, SpellingHash()(use.name)));
    });
    return found;
  }

  bool IsOld(std::string_view name, uint64_t hash) {
    const auto [known, is_first] = is_old_.try_emplace(hash);
    if (is_first) {
      const Rewrite::Outcome outcome = forward_->Apply(name).outcome;
      known->second =
          outcome == Rewrite::Outcome::kRewritten || outcome == Rewrite::Outcome::kUnsettled;
    }
    return known->second;
  }

  Rules rules_;
  bool keeps_apart_;
  std::optional<Rewriter> forward_;
  std::vector<Sum> sums_;
  absl::flat_hash_map<uint64_t, size_t> by_names_;  // Positions in `sums_`.
  absl::flat_hash_map<uint64_t, bool> is_old_;      // By the hash of a name.
};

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
                                               const JobOptions& options, bool keeps_apart) {
  if (profiles.empty()) return absl::InvalidArgumentError("no profile is given");
  if (options.max_guessed && !(*options.max_guessed >= 0 && *options.max_guessed <= 100))
    return absl::InvalidArgumentError("the most that may be guessed is a number from 0 to 100");
  auto job = std::make_unique<Job>();
  job->options = options;
  job->Step("reading " + profiles.front().path());
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> first, profiles.front().Open());
  job->kind = first->kind();
  RETURN_IF_ERROR(job->ReadBuilds());
  job->files_ = std::move(profiles);
  // Addends::Confirm() does not know what outlines make of a name.
  keeps_apart |= HasOutline(job->old_files) && HasOutline(job->new_files);
  RETURN_IF_ERROR(job->ReadSources(std::move(first), keeps_apart));
  if (job->gcc_namer_) job->gcc_namer_->AddGraphHashesIfGuessed(job->new_files);
  return job;
}

absl::Status Job::ReadBuilds() {
  ASSIGN_OR_RETURN(new_files, ReadBuild(options.to, *this));
  ASSIGN_OR_RETURN(old_files, ReadBuild(options.from, *this));
  for (Symbols& file : new_files) {
    if (kind == ProfileKind::kGcda) Warn(PrepareGccBuild(file));
  }
  if (kind == ProfileKind::kSample) {
    for (Symbols& file : llvm::concat<Symbols>(new_files, old_files)) AddSourceSymbolsToNames(file);
  }
  DropForeignHashes(kind, new_files);
  DropForeignHashes(kind, old_files);
  if (kind == ProfileKind::kGcda)
    gcc_namer_ = std::make_shared<GccNamer>(options.rules, old_files, new_files);
  return absl::OkStatus();
}

// `first` is the first profile, if that is open already.
absl::Status Job::ReadSources(std::unique_ptr<Profile> first, bool keeps_apart) {
  using Opened = std::pair<std::unique_ptr<Profile>, Census>;
  const std::string first_name = files_.front().name();
  const auto open = [&](size_t i) -> absl::StatusOr<Opened> {
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile,
                     i == 0 && first != nullptr ? std::move(first) : files_[i].Open());
    if (profile->kind() != kind) {
      return FileError(files_[i].name(),
                       absl::StrFormat("%s cannot be merged with %s, which is %s",
                                       KindName(profile->kind()), first_name, KindName(kind)));
    }
    if (gcc_namer_) RETURN_IF_ERROR(gcc_namer_->Name(*profile));
    // Samples from both sides of an edit may have the same names, and yet be on other lines.
    Census census = files_.size() > 1 && !MovesSamples() ? Census::Of(*profile) : Census();
    return Opened(std::move(profile), std::move(census));
  };

  sources.clear();
  SourceFinder finder(options.rules, keeps_apart);
  bool must_keep_apart = false;
  const auto take = [&](size_t i, Opened opened) {
    auto& [profile, census] = opened;
    if (i + 1 < files_.size()) Step("reading " + files_[i + 1].path());
    const std::optional<size_t> position = finder.Find(*profile, census);
    Source& source = position ? sources[*position] : sources.emplace_back();
    const bool is_kept = position || sources.size() <= kSourcesKept;
    source.files.push_back(files_[i]);
    if (is_kept && census.names) source.addends.Add(census.uses, *census.names);
    if (position) {
      absl::Status merged = source.profile->Merge(std::move(profile));
      // Records that conflict under one old name may be on their way to two new ones.
      must_keep_apart = !merged.ok() && source.addends.differ();
      return merged;
    }
    if (!new_files.empty()) style.Add(*profile);
    if (!is_kept) return absl::OkStatus();
    finder.AddSource(*profile, census);
    source.profile = std::move(profile);
    return source.profile->FinishOpening();
  };
  const absl::Status status = ForEachInOrder(files_.size(), open, take);
  if (must_keep_apart) return ReadSources(nullptr, /*keeps_apart=*/true);
  RETURN_IF_ERROR(status);

  for (Source& source : sources) {
    if (source.files.size() > 1) source.addends.SetSum(Census::Of(*source.profile).uses);
    if (source.addends.differ() && !new_files.empty()) style.Add(*source.profile);
  }
  return absl::OkStatus();
}

absl::Status Job::ConfirmSums() {
  for (Source& source : sources) {
    if (!source.addends.differ()) continue;
    if (source.resolution == nullptr) Resolve(source, OldNames(*source.profile), nullptr);
    auto warnings =
        source.addends.Confirm(*source.resolution, *resolver_, new_build.get(), old_files);
    if (!warnings) {
      RETURN_IF_ERROR(ReadSources(nullptr, /*keeps_apart=*/true));
      Resolve(sources.front(), OldNames(*sources.front().profile), nullptr);
      break;
    }
    source.addends_warnings = *std::move(warnings);
  }
  return absl::OkStatus();
}

absl::Status Job::Reopen(Source& source) const {
  ASSIGN_OR_RETURN(source.profile, source.files.front().Open());
  RETURN_IF_ERROR(source.profile->FinishOpening());
  if (source.profile->kind() != kind) return FileError(source.name(), "changed while in use");
  return gcc_namer_ ? gcc_namer_->Name(*source.profile) : absl::OkStatus();
}

}  // namespace cxxremap
