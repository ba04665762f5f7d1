#include "remap/cli/command.h"

#include <getopt.h>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

// getopt returns this plus an option's position, which no character equals.
constexpr int kFirstOption = 256;

// Letters are long options too, so that "-o=FILE" works as in LLVM's tools.
std::vector<option> GetoptTable(const std::vector<Option>& options) {
  std::vector<option> table;
  int code = kFirstOption;
  for (const Option& each : options) {
    const int has_arg = each.value.empty() ? no_argument : required_argument;
    table.push_back({each.name, has_arg, nullptr, code});
    if (each.letter != nullptr) table.push_back({each.letter, has_arg, nullptr, code});
    ++code;
  }
  table.push_back({});
  return table;
}

// A number may follow its letter at once, as in -j2. A file may not, or else the misspelt "-ouput"
// would write to "uput".
std::string GetoptLetters(const std::vector<Option>& options) {
  std::string letters = ":";
  for (const Option& each : options) {
    if (each.letter != nullptr && each.value == "N") letters.append(each.letter).append(":");
  }
  return letters;
}

// The option that getopt means by a code, which is a position or one of GetoptLetters(); or null.
const Option* FindOption(const std::vector<Option>& options, int code) {
  if (code >= kFirstOption) return &options[code - kFirstOption];
  const auto found = llvm::find_if(options, [&](const Option& each) {
    return each.letter != nullptr && each.value == "N" && each.letter[0] == code;
  });
  return found == options.end() ? nullptr : &*found;
}

bool SameOption(const Option& a, const Option& b) { return std::string_view(a.name) == b.name; }

std::string LongSpelling(const Option& option) {
  // Compilers write -Wambiguous with one dash.
  return std::string(option.name[0] == 'W' ? "-" : "--") + option.name;
}

std::string OptionLine(const Option& option) {
  std::string left = option.letter != nullptr ? Spelling(option) + ", " : "    ";
  left.append(LongSpelling(option)).append(" ").append(option.value);
  return absl::StrFormat("  %-27s %s\n", left, option.help);
}

}  // namespace

absl::StatusOr<Arguments> Arguments::Parse(const Command& command, int argc, char** argv) {
  std::vector<Option> options = command.options;
  options.push_back(kHelpOption);
  const std::vector<option> table = GetoptTable(options);

  Arguments arguments;
  arguments.command_ = command.name;
  const std::string letters = GetoptLetters(options);
  for (int code = 0;
       (code = getopt_long_only(argc, argv, letters.c_str(), table.data(), nullptr)) != -1;) {
    if (const Option* given = FindOption(options, code)) {
      if (given->occurs == Option::kOnce && arguments.Has(*given)) {
        return arguments.UsageError(Spelling(*given) + " is given twice");
      }
      arguments.values_.emplace_back(given->name, given->value.empty() ? "" : optarg);
    } else if (const Option* misused = FindOption(options, optopt)) {
      return arguments.UsageError(Spelling(*misused) +
                                  (code == ':' ? " needs a value" : " takes no value"));
    } else {
      return arguments.UsageError("unknown option '" + std::string(argv[optind - 1]) + "'");
    }
  }
  arguments.operands_.assign(argv + optind, argv + argc);
  if (!arguments.Has(kHelpOption)) RETURN_IF_ERROR(arguments.Check(command));
  return arguments;
}

absl::Status Arguments::Check(const Command& command) const {
  if (operands_.size() < command.min_operands) {
    return UsageError("too few arguments for '" + Synopsis(command) + "'");
  }
  if (operands_.size() > command.max_operands) {
    return UsageError("unexpected argument '" + operands_[command.max_operands] + "'");
  }
  return CheckFiles(command);
}

absl::Status Arguments::CheckFiles(const Command& command) const {
  std::vector<std::pair<std::string, bool>> inputs;  // Each with whether -o may name it.
  for (const std::string& path : operands_) {
    inputs.emplace_back(path, command.updates == Command::kOperands);
  }
  for (const Option& each : command.options) {
    if (each.occurs != Option::kRepeated) continue;
    const bool updated = command.updates == Command::kRules && SameOption(each, kRulesOption);
    for (const std::string& path : Values(each)) inputs.emplace_back(path, updated);
  }
  const auto paths = llvm::make_first_range(inputs);
  RETURN_IF_ERROR(CheckStandardInput({paths.begin(), paths.end()}));

  for (const Option& each : command.options) {
    if (each.occurs != Option::kOnce || each.value != "FILE" || !Has(each)) continue;
    for (const auto& [input, updated] : inputs) {
      if (!updated || !SameOption(each, kOutputOption)) RETURN_IF_ERROR(CheckOutput(each, {input}));
    }
  }
  return absl::OkStatus();
}

absl::Status Arguments::CheckOutput(const Option& option,
                                    const std::vector<std::string>& inputs) const {
  const std::optional<std::string> output = Value(option);
  const auto is_replaced = [&](const std::string& input) { return WouldReplace(*output, input); };
  if (!output || llvm::none_of(inputs, is_replaced)) return absl::OkStatus();
  return FileError(
      *output, "is an input, which " + Spelling(option) + " would replace; write to another file");
}

absl::Status Arguments::CheckStandardInput(const std::vector<std::string>& paths) const {
  if (llvm::count(paths, "-") <= 1) return absl::OkStatus();
  return UsageError("only one input can be '-', standard input");
}

std::optional<std::string> Arguments::Value(const Option& option) const {
  std::vector<std::string> values = Values(option);
  if (values.empty()) return std::nullopt;
  return std::move(values.back());
}

std::vector<std::string> Arguments::Values(const Option& option) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : values_) {
    if (name == option.name) values.push_back(value);
  }
  return values;
}

absl::Status Arguments::UsageError(std::string_view cause) const {
  return absl::InvalidArgumentError(
      std::string(cause).append("; see 'cxxremap ").append(command_).append(" --help'"));
}

std::string Help(const std::vector<Command>& commands) {
  std::string text =
      "cxxremap keeps a PGO profile useful after the code changes.\n\n"
      "When you profile, record the build, and keep its outline beside the profile:\n"
      "    cxxremap flags --record > record.rsp    # Build with @record.rsp, and run that.\n"
      "    cxxremap outline app -o app.outline\n"
      "In every build from then on, clang repairs the profile for what has changed:\n"
      "    cxxremap flags app.profdata --from app.outline > pgo.rsp    # Build with @pgo.rsp.\n"
      "To see when it is time to profile again:\n"
      "    cxxremap report app.profdata --from app.outline app --max-guessed 10\n\n"
      "Usage: cxxremap COMMAND [ARGUMENT]...\n"
      "       cxxremap COMMAND --help\n"
      "       cxxremap --version\n\n"
      "Commands:\n";
  for (const Command& command : commands) {
    absl::StrAppendFormat(&text, "  %-8s %s\n             cxxremap %s %s\n", command.name,
                          command.summary, command.name, command.example);
  }
  return text +
         "\nOLD and NEW are anything that holds names: a list, an executable, a library, an\n"
         "object, an archive, bitcode or a profile. - is standard input.\n\n"
         "Exit status: 0 when done, 1 when the answer is no, 2 for wrong usage or bad input.\n";
}

std::string Help(const Command& command) {
  std::string text =
      absl::StrFormat("%s.\n\nUsage: %s\n\nOptions:\n", command.summary, Synopsis(command));
  for (const Option& option : command.options) text += OptionLine(option);
  return text + OptionLine(kHelpOption) +
         absl::StrFormat("\nExample:\n  cxxremap %s %s\n", command.name, command.example);
}

std::string Synopsis(const Command& command) {
  return absl::StrFormat("cxxremap %s %s", command.name, command.synopsis);
}

std::string Spelling(const Option& option) {
  return option.letter != nullptr ? std::string("-") + option.letter : LongSpelling(option);
}

}  // namespace cxxremap
