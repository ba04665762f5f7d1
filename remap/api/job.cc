#include "remap/api/job.h"

#include <future>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/explain/rule_usage.h"
#include "remap/api/gcc_job.h"
#include "remap/formats/open.h"
#include "remap/report/words.h"
#include "remap/resolve/resolver.h"
#include "remap/support/status.h"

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

std::vector<std::string> UnusedRules(const Job& job) {
  std::vector<std::string_view> old_names;
  std::vector<std::string_view> matches;
  for (const Job::Source& source : job.sources) {
    for (const Decision& decision : source.resolution->decisions()) {
      old_names.push_back(decision.old_name);
      matches.push_back(decision.outcome == RecordOutcome::kRenamed ? decision.new_name : "");
    }
    for (const auto& [name, alias] : source.resolution->Aliases()) {
      old_names.push_back(name);
      matches.push_back(alias);
    }
  }
  return UnusedRuleWarnings(
      job.options.rules, old_names, matches,
      job.new_build ? job.new_build->Spellings() : std::vector<std::string_view>());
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

}  // namespace

absl::StatusOr<Job> Job::Read(const std::vector<std::string>& profiles, const JobOptions& options) {
  if (profiles.empty()) return absl::InvalidArgumentError("no profile is given");
  Job job;
  job.options = options;
  for (const std::string& path : profiles) {
    job.Step("reading " + path);
    ASSIGN_OR_RETURN(const Input input, Input::ReadFileOrFolder(path));
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenProfile(input));
    if (job.sources.empty()) job.kind = profile->kind();
    if (profile->kind() != job.kind) {
      return FileError(input.name(), absl::StrFormat("%s cannot be merged with %s, which is %s",
                                                     KindName(profile->kind()), job.sources[0].name,
                                                     KindName(job.kind)));
    }
    job.sources.push_back({input.name(), nullptr, std::move(profile)});
  }
  ASSIGN_OR_RETURN(job.new_files, ReadBuild(options.to, job));
  ASSIGN_OR_RETURN(job.old_files, ReadBuild(options.from, job));
  RETURN_IF_ERROR(AttachGccNotes(job));
  return job;
}

void Job::Resolve(bool keeps_uniq) {
  Step("indexing the new names");
  auto indexing = std::async(std::launch::async, [&] {
    if (new_files.empty()) return;
    std::vector<const Profile*> profiles;
    for (const Source& source : sources) profiles.push_back(source.profile.get());
    ProfileStyle style = ProfileStyle::Of(profiles);
    if (keeps_uniq && IsSamples(style.convention)) style.convention = Convention::kSamples;
    new_build = std::make_unique<NewBuild>(options.rules, new_files, style);
  });
  std::vector<OldNames> old_names;
  old_names.reserve(sources.size());
  for (const Source& source : sources) old_names.emplace_back(*source.profile);
  const Resolver resolver(options.rules);
  indexing.get();

  for (size_t i = 0; i < sources.size(); ++i) {
    Source& source = sources[i];
    Step("matching " + source.name);
    source.resolution = std::make_unique<Resolution>(
        resolver.Resolve(std::move(old_names[i]), new_build.get(), old_files));
    for (const std::string& warning : source.resolution->warnings())
      Warn({source.name + ": " + warning});
  }
  Warn(UnusedRules(*this));
}

std::vector<std::string> Job::Notes(const Tally& tally) const {
  std::vector<std::string> notes = NotesOnEstimates(tally);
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
