#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "cxxremap/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/cli/profile_list.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr Option kFormat = {"format", "FORMAT", "Write text, indexed, binary or extbinary"};
constexpr Option kProfileVersion = {"profile-version", "N",
                                    "Write this version of the indexed format"};
constexpr Option kAbsoluteLines = {"absolute-lines", "",
                                   "Turn a sample profile's absolute lines into offsets"};

constexpr Option kInfer = {"infer", "",
                           "Find the rules that are missing, and show them; needs --to"};

constexpr Option kInputFiles = {"input-files", "LIST",
                                "Read more profiles, one [WEIGHT,]PROFILE on each line",
                                Option::kRepeated, "f"};
constexpr Option kWeightedInput = {"weighted-input", "WEIGHT,PROFILE",
                                   "Count this profile that many times; may be repeated",
                                   Option::kRepeated};

// In the order of `llvm-profdata merge`.
absl::StatusOr<ProfileList> ListedProfiles(const Arguments& arguments) {
  ProfileList list;
  for (const std::string& path : arguments.operands()) list.Add(path, 1);
  for (const std::string& entry : arguments.Values(kWeightedInput)) {
    if (list.AddWeighted(entry)) continue;
    return arguments.UsageError(
        "--weighted-input takes a whole number from 1, a comma and a "
        "profile, not '" +
        entry + "'");
  }
  for (const std::string& path : arguments.Values(kInputFiles)) RETURN_IF_ERROR(list.AddFile(path));
  if (list.paths.empty()) return arguments.UsageError("too few arguments: convert needs a PROFILE");
  std::vector<std::string> inputs = list.paths;
  for (const Option& option : {kInputFiles, kRulesOption, kToOption, kFromOption}) {
    llvm::append_range(inputs, arguments.Values(option));
  }
  RETURN_IF_ERROR(arguments.CheckStandardInput(inputs));
  return list;
}

absl::StatusOr<ConvertOptions> ParseFormat(const Arguments& arguments) {
  using Format = ConvertOptions::Format;
  const std::map<std::string, Format> formats = {{"text", Format::kText},
                                                 {"indexed", Format::kIndexed},
                                                 {"binary", Format::kBinary},
                                                 {"extbinary", Format::kExtBinary}};
  ConvertOptions options;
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

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.Value(kOutputOption);
  if (!output) return arguments.UsageError("convert needs -o OUT, or -o - for standard output");
  ASSIGN_OR_RETURN(ConvertOptions options, ParseFormat(arguments));
  if (arguments.Has(kAbsoluteLines) && !arguments.Has(kToOption)) {
    return arguments.UsageError("--absolute-lines needs --to, with a binary that is built with -g");
  }

  if (arguments.Has(kInfer) && !arguments.Has(kToOption))
    return arguments.UsageError("--infer needs --to NEW");

  options.absolute_lines = arguments.Has(kAbsoluteLines);
  options.infer = arguments.Has(kInfer);
  ASSIGN_OR_RETURN(const ProfileList profiles, ListedProfiles(arguments));
  options.weights = profiles.weights;
  RETURN_IF_ERROR(ParseJobOptions(arguments, options));

  ASSIGN_OR_RETURN(const Conversion conversion, Convert(profiles.paths, *output, options));
  Say(conversion.inferred_rules + conversion.summary);
  return conversion.passed ? Answer::kYes : Answer::kNo;
}

}  // namespace

Command ConvertCommand() {
  return {"convert",
          "PROFILE... -o OUT [-r RULES]... [--to NEW]... [OPTION]...",
          "Give profiles the new build's names, and merge them into one",
          "old.profdata -r rules.txt --to new-binary -o new.profdata",
          0,
          Command::kAny,
          {kOutputOption, kRulesOption, kToOption, kFromOption, kInputFiles, kWeightedInput, kInfer,
           kFormat, kProfileVersion, kAbsoluteLines, kMaxGuessedOption},
          Run,
          Command::kOperands};
}

}  // namespace cxxremap
