#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "cxxremap/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/names/rules/words.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// Profiles and their weights, as `llvm-profdata merge` takes them.
struct ProfileList {
  void Add(std::string_view path, uint64_t weight);

  // Returns false unless this is "WEIGHT,PATH".
  bool AddWeighted(std::string_view entry);

  // A file with "[WEIGHT,]PATH" on each line that is not blank or a comment.
  absl::Status AddFile(const std::string& path);

  std::vector<std::string> paths;
  std::vector<uint64_t> weights;
};

// A spreadsheet quotes what it saves, and so does "Copy as path".
llvm::StringRef Unquoted(llvm::StringRef field) {
  field = field.trim();
  const bool is_quoted = field.size() > 1 && field.front() == '"' && field.back() == '"';
  return is_quoted ? field.drop_front().drop_back() : field;
}

void ProfileList::Add(std::string_view path, uint64_t weight) {
  paths.emplace_back(path);
  weights.push_back(weight);
}

bool ProfileList::AddWeighted(std::string_view entry) {
  const auto [number, path] = llvm::StringRef(entry).split(',');
  uint64_t weight = 0;
  if (Unquoted(number).getAsInteger(10, weight) || weight == 0 || path.empty()) return false;
  Add(Unquoted(path), weight);
  return true;
}

absl::Status ProfileList::AddFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Input file, Input::Read(path));
  ASSIGN_OR_RETURN(const Input text, file.AsText());
  const size_t before = paths.size();
  for (llvm::line_iterator lines({text.bytes(), ""}); !lines.is_at_end(); ++lines) {
    const llvm::StringRef line = lines->trim();
    if (line.empty() || line.starts_with("#")) continue;
    if (!AddWeighted(line)) Add(Unquoted(line), 1);
    if (paths.back() == "-" || llvm::sys::fs::exists(paths.back())) continue;
    return LineError(text.name(), lines.line_number(),
                     "there is no file " + Quoted(paths.back()) +
                         "; a line is a path, or a whole number from 1, a comma and a path");
  }
  return paths.size() > before ? absl::OkStatus() : FileError(text.name(), "lists no profile");
}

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
