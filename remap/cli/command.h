// What a command is made of. To add one, define its Command, declare that in
// commands.h, and list it in main.cc.

#ifndef REMAP_CLI_COMMAND_H_
#define REMAP_CLI_COMMAND_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace cxxremap {

// An option that names an input is kRepeated. One that names an output is kOnce, and its `value` is
// "FILE".
struct Option {
  enum Occurs : uint8_t { kOnce, kRepeated };

  const char* name;        // "output" is given as --output or -output.
  std::string_view value;  // What the help calls its value. Empty if it takes none.
  std::string_view help;
  Occurs occurs = kOnce;
  const char* letter = nullptr;  // "o" is given as -o.
};

inline constexpr Option kRulesOption = {"remapping-file", "RULES",
                                        "Read rules from this file; may be repeated",
                                        Option::kRepeated, "r"};
inline constexpr Option kOutputOption = {"output", "FILE", "Write here; - is standard output",
                                         Option::kOnce, "o"};
inline constexpr Option kHelpOption = {"help", "", "Show this help", Option::kRepeated, "h"};

struct Command;

// The words that follow a command's name.
class Arguments {
 public:
  // `argv[0]` is the command's name. Reorders `argv`.
  static absl::StatusOr<Arguments> Parse(const Command& command, int argc, char** argv);

  const std::vector<std::string>& operands() const { return operands_; }

  bool Has(const Option& option) const { return Value(option).has_value(); }
  std::optional<std::string> Value(const Option& option) const;
  std::vector<std::string> Values(const Option& option) const;

  // An error about how the command was called, which ends with a pointer to its help.
  absl::Status UsageError(std::string_view cause) const;

  // Fails if more than one of these paths is "-".
  absl::Status CheckStandardInput(const std::vector<std::string>& paths) const;

  // Fails if the file that `option` writes is one of these. Parse() has done so for operands and
  // options; this is for the inputs that those lead to.
  absl::Status CheckOutput(const Option& option, const std::vector<std::string>& inputs) const;

 private:
  absl::Status Check(const Command& command) const;
  absl::Status CheckFiles(const Command& command) const;

  std::string_view command_;
  std::vector<std::string> operands_;
  std::vector<std::pair<std::string_view, std::string>> values_;  // By the option's name.
};

// A command's exit code. An error makes it 2.
enum class Answer : uint8_t { kYes = 0, kNo = 1 };

struct Command {
  static constexpr size_t kAny = SIZE_MAX;

  // The inputs that -o may name, because the output keeps all that they hold.
  enum Updates : uint8_t { kNothing, kOperands, kRules };

  std::string_view name;
  std::string_view synopsis;  // What follows the name in "Usage:".
  std::string_view summary;   // One line.
  std::string_view example;   // What follows the name.
  size_t min_operands;
  size_t max_operands;
  std::vector<Option> options;
  absl::StatusOr<Answer> (*run)(const Arguments&);
  Updates updates = kNothing;
};

// What `cxxremap --help` and `cxxremap COMMAND --help` print.
std::string Help(const std::vector<Command>& commands);
std::string Help(const Command& command);

// "cxxremap match OLD NEW [OPTION]...".
std::string Synopsis(const Command& command);

// The shortest way to give an option: "-o", "--json".
std::string Spelling(const Option& option);

}  // namespace cxxremap

#endif  // REMAP_CLI_COMMAND_H_
