#include "remap/api/job.h"

#include <deque>
#include <future>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/names/rust/rust_name.h"
#include "remap/report/words.h"
#include "remap/support/in_order.h"
#include "remap/support/status.h"
#include "remap/symbols/gcc_notes.h"

namespace cxxremap {
namespace {

// Enough for the profiles of a few programs, or from both sides of a change, to be read only once.
constexpr size_t kSourcesKept = 4;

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

// Why the functions of one file of the new build cannot be compared with the profile's.
std::string WhyNoBodies(const Symbols& file, const ProfileStyle& style) {
  const auto has = [&](bool context_sensitive) {
    return llvm::any_of(file.body_hashes, [&](const BodyHash& body) {
      return HashKindOf(file, body.hash, style.convention) ==
             HashKindOf(style.convention, context_sensitive);
    });
  };
  if (has(false)) return "";
  if (has(true) || (file.level && IsInstrumentation(style.convention))) {
    return " is instrumented in another way than the profile's build was";
  }
  return " has no control-flow hashes for this kind of profile";
}

// rustc writes the same kind of profile, but has no compile commands that `outline` can run.
bool IsBuiltByClang(const NewBuild& build) {
  const auto is_rust = [](const NewName& each) { return RustName::Parse(each.name).has_value(); };
  return 2 * static_cast<size_t>(llvm::count_if(build.names(), is_rust)) < build.names().size();
}

}  // namespace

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
  if (kind == ProfileKind::kGcda) gcc_namer_.emplace(options.rules, old_files, new_files);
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

absl::Status Job::Resolve(bool keeps_uniq) {
  Step("indexing the new names");
  auto indexing = std::async(std::launch::async, [&] {
    if (new_files.empty()) return;
    ProfileStyle wanted = style.get();
    if (keeps_uniq && IsSamples(wanted.convention)) wanted.convention = Convention::kSamples;
    new_build = std::make_unique<NewBuild>(options.rules, new_files, wanted);
  });
  OldNames old_names(*sources.front().profile);
  resolver_.emplace(options.rules);
  indexing.get();

  Step("matching " + sources.front().name());
  Resolve(sources.front(), std::move(old_names));
  RETURN_IF_ERROR(Estimate());
  rule_usage_.emplace(options.rules, new_build ? &new_build->index() : nullptr);
  Report(sources.front());
  return absl::OkStatus();
}

// What the rules match goes into the comparison of the outlines. The sources are then resolved
// again with its verdicts, so that every pair is made before collisions are settled.
absl::Status Job::Estimate() {
  const bool has_outlines = HasOutline(old_files) && HasOutline(new_files);
  if (!has_outlines || !CanBeEstimated(*sources.front().profile)) {
    if (options.max_guessed) {
      return absl::InvalidArgumentError(
          "--max-guessed needs a profile of -fprofile-generate, and an outline in both --from and "
          "--to");
    }
    if (has_outlines)
      Warn({"nothing is estimated, since outlines serve only the counts of -fprofile-generate"});
    return absl::OkStatus();
  }
  Step("estimating");
  const bool is_one = sources.size() == 1 && sources[0].files.size() == 1;
  auto made = std::make_unique<Estimation>(is_one ? sources[0].name() : "the sum of the profiles");
  RETURN_IF_ERROR(ForEachSource(
      [&](Source& source) { return made->Add(*source.profile, *source.resolution); }));
  RETURN_IF_ERROR(made->Finish(options, old_files, new_files));
  Warn(made->Warnings());
  estimation = std::move(made);
  for (Source& source : sources) {
    if (source.profile != nullptr) Resolve(source, OldNames(*source.profile));
  }
  return absl::OkStatus();
}

void Job::Resolve(Source& source, OldNames old_names) const {
  source.resolution = std::make_unique<Resolution>(
      resolver_->Resolve(std::move(old_names), new_build.get(), old_files,
                         estimation != nullptr ? &estimates()->verdicts : nullptr));
  source.resolution->SetPlaced(source.profile->PlaceRecords(*source.resolution));
}

void Job::Report(Source& source) {
  if (!rule_usage_ || std::exchange(source.reported, true)) return;
  for (const std::string& warning : source.resolution->warnings())
    Warn({source.name() + ": " + warning});

  std::vector<std::string_view> old_names;
  std::vector<std::string_view> matches;
  for (const Decision& decision : source.resolution->decisions()) {
    old_names.push_back(decision.old_name);
    const bool by_rules =
        decision.outcome == RecordOutcome::kRenamed ||
        (decision.in_new_build() && decision.outcome != RecordOutcome::kEstimated);
    matches.push_back(by_rules ? decision.new_name : "");
  }
  // A rule reaches a plain name through its function's stand-in.
  std::deque<std::string> old_stand_ins;
  for (const Decision& decision : source.resolution->decisions()) {
    if (!decision.moves() || !decision.in_new_build()) continue;
    const std::string_view stand_in = new_build->names()[decision.position].stand_in;
    if (stand_in.empty()) continue;
    old_names.push_back(old_stand_ins.emplace_back(resolver_->backward().Apply(stand_in).name));
    matches.push_back(stand_in);
  }
  for (const auto& [name, alias] : source.resolution->Aliases()) {
    old_names.push_back(name);
    matches.push_back(alias);
  }
  rule_usage_->Add(old_names, matches);
  if (&source != &sources.back()) return;
  Warn(rule_usage_->Warnings(new_build ? new_build->Spellings() : RuleUsage::Names()));
}

absl::Status Job::ForEachSource(SourceStep work, SourceStep take) {
  const auto load = [&](size_t i) -> absl::StatusOr<Source*> {
    Source& source = sources[i];
    if (source.profile == nullptr) {
      ASSIGN_OR_RETURN(source.profile, source.files.front().Open());
      RETURN_IF_ERROR(source.profile->FinishOpening());
      if (source.profile->kind() != kind) return FileError(source.name(), "changed while in use");
      if (gcc_namer_) RETURN_IF_ERROR(gcc_namer_->Name(*source.profile));
    }
    if (resolver_ && source.resolution == nullptr) Resolve(source, OldNames(*source.profile));
    RETURN_IF_ERROR(work(source));
    return &source;
  };
  return ForEachInOrder(sources.size(), load, [&](size_t i, Source* source) {
    Report(*source);
    RETURN_IF_ERROR(take(*source));
    if (i >= kSourcesKept) {
      source->profile.reset();
      source->resolution.reset();
    }
    return absl::OkStatus();
  });
}

absl::Status Job::ForEachSource(SourceStep take) {
  return ForEachSource([](Source&) { return absl::OkStatus(); }, take);
}

std::vector<std::string> Job::Notes(const Tally& tally) const {
  std::vector<std::string> notes;
  if (estimation != nullptr) {
    notes = estimation->Notes();
  } else if (tally.Of(Role::kFunction, RecordOutcome::kBodyChanged).weight != 0 &&
             CanBeEstimated(*sources.front().profile) && IsBuiltByClang(*new_build)) {
    notes.emplace_back(
        "changed bodies can be estimated: run 'cxxremap outline compile_commands.json' on both "
        "builds, and pass the results as --from and --to");
  }
  const auto occurs = [&](RecordOutcome outcome) {
    return llvm::any_of(kRoles, [&](Role role) { return tally.Of(role, outcome).count != 0; });
  };
  const bool by_symbol = kind != ProfileKind::kInstrumentation && kind != ProfileKind::kSample;
  bool explained = false;
  for (const auto& [path, file] : llvm::zip(options.to, new_files)) {
    if (file.lacks_inlined && !by_symbol) {
      notes.push_back(path +
                      " has no DWARF that names them, so functions that were inlined everywhere "
                      "are not found; build it with a full -g");
    }
    if (!tally.has_uncompared_bodies() || kind == ProfileKind::kOrderFile) continue;
    const std::string cause = WhyNoBodies(file, {new_build->convention(), {}});
    if (!cause.empty())
      notes.push_back(path + cause + ", so a function whose body changed counts as fitting");
    explained |= !cause.empty();
  }
  if (new_build != nullptr && new_build->context_sensitive() != nullptr &&
      tally.has_uncompared_bodies() && !explained) {
    notes.emplace_back(
        "only a build with -fcs-profile-generate can tell what the context-sensitive records are "
        "now called, and whether they still apply");
  }
  if (tally.promoted() != 0) {
    notes.push_back(
        "clang finds no context-sensitive record of a function that ThinLTO promoted, even in a "
        "fresh profile; this one has " +
        std::to_string(tally.promoted()));
  }
  if (tally.nameless() != 0 && kind != ProfileKind::kGcda) {
    notes.push_back(Plural(tally.nameless(), "name") + " known only by hash kept that hash" +
                    (old_files.empty() ? "; --from OLD supplies the old names" : ""));
  }
  if (kind == ProfileKind::kGcda) {
    llvm::append_range(notes, static_cast<const GcdaProfile&>(*sources[0].profile).NotesOnFlags());
  }
  if (occurs(RecordOutcome::kNotRewritten)) {
    notes.emplace_back("what was not rewritten keeps its old name; --to NEW would settle it");
  }
  return notes;
}

void Job::Step(const std::string& step) const {
  if (options.on_step) options.on_step(step);
}

void Job::Warn(const std::vector<std::string>& warnings) const {
  if (options.on_warning) std::for_each(warnings.begin(), warnings.end(), options.on_warning);
}

}  // namespace cxxremap
