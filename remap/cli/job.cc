#include "remap/cli/job.h"

#include <algorithm>
#include <future>

#include "absl/strings/str_format.h"
#include "llvm/Support/BuryPointer.h"
#include "remap/advise/explain/rule_usage.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/formats/open.h"
#include "remap/report/words.h"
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
    case ProfileKind::kOrderFile:
      break;
  }
  return "a list of names";
}

void WarnOfUnusedRules(const Job& job) {
  std::vector<std::string_view> old_names;
  std::vector<std::string_view> matches;
  for (const Job::Source& source : job.sources) {
    for (const Decision& decision : source.plan->decisions()) {
      old_names.push_back(decision.old_name);
      matches.push_back(decision.fate == Fate::kRenamed ? decision.new_name : "");
    }
  }
  const std::vector<std::string_view> none;
  WarnEach(UnusedRuleWarnings(job.rules, old_names, matches,
                              job.new_build ? job.new_build->names() : none));
}

}  // namespace

absl::StatusOr<Job> Job::Read(const Arguments& arguments) {
  Job job;
  ASSIGN_OR_RETURN(job.rules, LoadRules(arguments));
  for (const std::string& path : arguments.operands()) {
    ASSIGN_OR_RETURN(const Input input, ReadInput(path));
    ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenProfile(input));
    if (job.sources.empty()) job.kind = profile->kind();
    if (profile->kind() != job.kind) {
      return FileError(input.name(), absl::StrFormat("%s cannot be merged with %s, which is %s",
                                                     KindName(profile->kind()), job.sources[0].name,
                                                     KindName(job.kind)));
    }
    job.sources.push_back({input.name(), nullptr, std::move(profile)});
  }
  job.new_paths = arguments.Values(kToOption);
  ASSIGN_OR_RETURN(job.new_files, ReadNames(job.new_paths));
  ASSIGN_OR_RETURN(job.old_files, ReadNames(arguments.Values(kFromOption)));
  return job;
}

void Job::MakePlans() {
  ShowProgress("indexing the new names");
  const bool with_files = std::any_of(sources.begin(), sources.end(), [](const Source& each) {
    return SpellsFiles(*each.profile);
  });
  auto indexing = std::async(std::launch::async, [&] {
    if (new_files.empty()) return;
    new_build = std::make_unique<NewBuild>(rules, new_files, kind, with_files);
  });
  std::vector<OldNames> old_names;
  old_names.reserve(sources.size());
  for (const Source& source : sources) old_names.emplace_back(*source.profile);
  const std::vector<std::string_view> old_build = AllNames(old_files, with_files);
  indexing.get();

  for (size_t i = 0; i < sources.size(); ++i) {
    Source& source = sources[i];
    ShowProgress("matching " + source.name);
    source.plan =
        std::make_unique<Plan>(std::move(old_names[i]), rules, new_build.get(), old_build);
    for (const std::string& warning : source.plan->warnings()) Warn(source.name + ": " + warning);
    source.plan->ForEachFinding([&](const Finding& finding) { tally.Add(finding); });
  }
  WarnOfUnusedRules(*this);
}

void Job::Abandon() && { llvm::BuryPointer(std::make_unique<Job>(std::move(*this))); }

std::vector<std::string> Job::Notes() const {
  std::vector<std::string> notes;
  for (size_t i = 0; i < new_files.size(); ++i) {
    if (new_files[i].lacks_inlined && kind != ProfileKind::kOrderFile) {
      notes.push_back(new_paths[i] +
                      " has no DWARF, so functions that were inlined everywhere are not found; "
                      "build it with -g");
    }
  }
  if (tally.nameless() != 0) {
    notes.push_back(Plural(tally.nameless(), "name") +
                    " known only by hash kept that hash; --from OLD supplies the old names");
  }
  const auto not_rewritten = [&](Role role) { return tally.Of(role, Fate::kNotRewritten).count; };
  if (std::any_of(kRoles.begin(), kRoles.end(), not_rewritten)) {
    notes.emplace_back("what was not rewritten keeps its old name; --to NEW would settle it");
  }
  return notes;
}

}  // namespace cxxremap
