#include "remap/cli/inputs.h"

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "remap/cli/console.h"
#include "remap/support/status.h"

namespace cxxremap {

absl::StatusOr<Rules> LoadRules(const Arguments& arguments) {
  ShowProgress("reading rules");
  return Rules::Load(arguments.Values(kRulesOption));
}

absl::StatusOr<std::optional<double>> ParsePercent(const Arguments& arguments,
                                                   const Option& option) {
  const std::optional<std::string> text = arguments.Value(option);
  if (!text) return std::nullopt;
  double percent = 0;
  if (absl::SimpleAtod(absl::StripSuffix(*text, "%"), &percent) && percent >= 0 && percent <= 100) {
    return percent;
  }
  return arguments.UsageError("--" + std::string(option.name) +
                              " takes a number from 0 to 100, not '" + *text + "'");
}

absl::Status ParseJobOptions(const Arguments& arguments, JobOptions& options) {
  ASSIGN_OR_RETURN(options.rules, LoadRules(arguments));
  ASSIGN_OR_RETURN(options.max_guessed, ParsePercent(arguments, kMaxGuessedOption));
  options.to = arguments.Values(kToOption);
  options.from = arguments.Values(kFromOption);
  options.on_step = ShowProgress;
  options.on_warning = Warn;
  return absl::OkStatus();
}

absl::StatusOr<Input> ReadInput(const std::string& path) {
  ShowProgress("reading " + path);
  return Input::ReadFileOrFolder(path);
}

void WarnOfFlaws(const Input& input, const Symbols& symbols) {
  WarnEach(symbols.warnings);
  if (symbols.names.empty() && symbols.warnings.empty()) Warn(input.name() + ": holds no names");
}

absl::StatusOr<Symbols> ReadNames(const Input& input) {
  ASSIGN_OR_RETURN(Symbols symbols, ReadSymbols(input));
  WarnOfFlaws(input, symbols);
  return symbols;
}

absl::StatusOr<std::vector<Symbols>> ReadNames(const std::vector<std::string>& paths) {
  std::vector<Symbols> files;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const Input input, ReadInput(path));
    ASSIGN_OR_RETURN(files.emplace_back(), ReadNames(input));
  }
  return files;
}

}  // namespace cxxremap
