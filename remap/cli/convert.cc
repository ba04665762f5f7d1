#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "remap/advise/infer/infer.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/job.h"
#include "remap/cli/sides.h"
#include "remap/report/summary.h"
#include "remap/support/output.h"
#include "remap/support/status.h"
#include "remap/symbols/declaration_lines.h"

namespace cxxremap {
namespace {

constexpr Option kFormat = {"format", "FORMAT", "Write text, indexed, binary or extbinary"};
constexpr Option kProfileVersion = {"profile-version", "N",
                                    "Write this version of the indexed format"};
constexpr Option kAbsoluteLines = {"absolute-lines", "",
                                   "Turn a sample profile's absolute lines into offsets"};

constexpr Option kInfer = {"infer", "",
                           "Find the rules that are missing, and show them; needs --to"};

absl::StatusOr<WriteOptions> ParseWriteOptions(const Arguments& arguments) {
  using Format = WriteOptions::Format;
  const std::map<std::string, Format> formats = {{"text", Format::kText},
                                                 {"indexed", Format::kIndexed},
                                                 {"binary", Format::kBinary},
                                                 {"extbinary", Format::kExtBinary}};
  WriteOptions options;
  if (const std::optional<std::string> name = arguments.Value(kFormat)) {
    if (formats.count(*name) == 0) {
      return arguments.UsageError("--format takes text, indexed, binary or extbinary, not '" +
                                  *name + "'");
    }
    options.format = formats.at(*name);
  }
  if (const std::optional<std::string> version = arguments.Value(kProfileVersion)) {
    if (!absl::SimpleAtoi(*version, &options.version.emplace())) {
      return arguments.UsageError("--profile-version takes a number, not '" + *version + "'");
    }
  }
  return options;
}

// Each profile on its own, since one may be from after the rename.
void InferRules(Job& job) {
  for (const Job::Source& source : job.sources) {
    ShowProgress("inferring rules for " + source.name);
    const Convention convention = {SpellsFiles(*source.profile), job.kind};
    Side old_side;
    Side new_side;
    AddProfile(*source.profile, convention, old_side);
    for (const Symbols& file : job.old_files) AddSymbols(file, convention, old_side);
    for (const Symbols& file : job.new_files) AddSymbols(file, convention, new_side);
    const Inference inference = Infer(old_side, new_side, job.rules);
    Say("# Rules inferred for " + source.name + "\n" + AsRuleFile(inference) + "\n");
    job.rules = inference.rules;
  }
}

// Renaming comes first, since the lines are looked up by the new names.
absl::Status MakeLinesRelative(Job& job) {
  ShowProgress("reading declaration lines");
  ASSIGN_OR_RETURN(const DeclarationLines lines, DeclarationLines::Read(job.new_paths));
  for (Job::Source& source : job.sources) {
    RETURN_IF_ERROR(
        source.profile->MakeLinesRelative([&lines](uint64_t hash) { return lines.Find(hash); }));
  }
  return absl::OkStatus();
}

// Leaves the sum of all the profiles in the first.
absl::Status RenameAndMerge(Job& job, bool absolute_lines) {
  for (Job::Source& source : job.sources) {
    ShowProgress("renaming " + source.name);
    RETURN_IF_ERROR(source.profile->Rename(*source.plan));
  }
  if (absolute_lines) RETURN_IF_ERROR(MakeLinesRelative(job));
  for (size_t i = 1; i < job.sources.size(); ++i) {
    ShowProgress("merging " + job.sources[i].name);
    RETURN_IF_ERROR(job.sources[0].profile->Merge(std::move(job.sources[i].profile)));
  }
  return absl::OkStatus();
}

void SaySummary(const Job& job) {
  std::vector<Fate> fates;
  for (const Fate fate : PossibleFates(job.new_build != nullptr)) {
    const auto occurs = [&](Role role) { return job.tally.Of(role, fate).count != 0; };
    const bool is_rare = fate == Fate::kBodyChanged || fate == Fate::kUnparseable;
    if (!is_rare || std::any_of(kRoles.begin(), kRoles.end(), occurs)) fates.push_back(fate);
  }
  Say(SummaryTable(job.tally, fates));
  for (const std::string& note : job.Notes()) Say("note: " + note + "\n");
}

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.Value(kOutputOption);
  if (!output) return arguments.UsageError("convert needs -o OUT, or -o - for standard output");
  ASSIGN_OR_RETURN(WriteOptions options, ParseWriteOptions(arguments));
  if (arguments.Has(kAbsoluteLines) && !arguments.Has(kToOption)) {
    return arguments.UsageError("--absolute-lines needs --to, with a binary that is built with -g");
  }

  if (arguments.Has(kInfer) && !arguments.Has(kToOption))
    return arguments.UsageError("--infer needs --to NEW");

  ASSIGN_OR_RETURN(Job job, Job::Read(arguments));
  options.clang_version = OldestClang(job.new_files);
  if (arguments.Has(kInfer)) InferRules(job);
  job.MakePlans();
  RETURN_IF_ERROR(RenameAndMerge(job, arguments.Has(kAbsoluteLines)));

  ShowProgress("writing " + *output);
  RETURN_IF_ERROR(WriteOutput(*output, [&](llvm::raw_pwrite_stream& out) {
    absl::Status status = job.sources[0].profile->Write(options, out);
    HideProgress();
    return status;
  }));
  WarnEach(job.sources[0].profile->Warnings());  // With those of merging and writing.
  SaySummary(job);
  std::move(job).Abandon();
  return Answer::kYes;
}

}  // namespace

Command ConvertCommand() {
  return {"convert",
          "PROFILE... -o OUT [-r RULES]... [--to NEW]... [OPTION]...",
          "Give profiles the new build's names, and merge them into one",
          "old.profdata -r rules.txt --to new-binary -o new.profdata",
          1,
          Command::kAny,
          {kOutputOption, kRulesOption, kToOption, kFromOption, kInfer, kFormat, kProfileVersion,
           kAbsoluteLines},
          Run,
          Command::kOperands};
}

}  // namespace cxxremap
