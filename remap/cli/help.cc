#include "remap/cli/help.h"

#include "absl/strings/str_format.h"

namespace cxxremap {
namespace {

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

std::string Help(const std::vector<Command>& commands) {
  std::string text =
      "cxxremap keeps a PGO profile useful after a rename.\n\n"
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
