#include "remap/cli/command.h"

#include <getopt.h>

#include "llvm/ADT/STLExtras.h"
#include "remap/cli/help.h"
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

bool SameOption(const Option& a, const Option& b) { return std::string_view(a.name) == b.name; }

}  // namespace

absl::StatusOr<Arguments> Arguments::Parse(const Command& command, int argc, char** argv) {
  std::vector<Option> options = command.options;
  options.push_back(kHelpOption);
  const std::vector<option> table = GetoptTable(options);

  Arguments arguments;
  arguments.command_ = command.name;
  for (int code = 0; (code = getopt_long_only(argc, argv, ":", table.data(), nullptr)) != -1;) {
    if (code >= kFirstOption) {
      const Option& given = options[code - kFirstOption];
      if (given.occurs == Option::kOnce && arguments.Has(given)) {
        return arguments.UsageError(Spelling(given) + " is given twice");
      }
      arguments.values_.emplace_back(given.name, given.value.empty() ? "" : optarg);
    } else if (optopt >= kFirstOption) {
      return arguments.UsageError(Spelling(options[optopt - kFirstOption]) +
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
    const std::string output = Values(each).front();
    for (const auto& [input, updated] : inputs) {
      if ((updated && SameOption(each, kOutputOption)) || !WouldReplace(output, input)) continue;
      return FileError(
          output, "is an input, which " + Spelling(each) + " would replace; write to another file");
    }
  }
  return absl::OkStatus();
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

}  // namespace cxxremap
