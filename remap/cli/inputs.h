// Reads what a command line names, with progress and warnings on the console.

#ifndef REMAP_CLI_INPUTS_H_
#define REMAP_CLI_INPUTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/convert.h"
#include "cxxremap/rules.h"
#include "remap/cli/command.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

inline constexpr Option kToOption = {"to", "NEW", "Look for the new names here; may be repeated",
                                     Option::kRepeated};
inline constexpr Option kFromOption = {
    "from", "OLD", "The old build: its outline, or names for a profile's hashes",
    Option::kRepeated};
inline constexpr Option kMaxGuessedOption = {"max-guessed", "PERCENT",
                                             "Exit 1 if more of the new build's work is guessed"};

// Empty if the option was not given.
absl::StatusOr<std::optional<double>> ParsePercent(const Arguments& arguments,
                                                   const Option& option);

// Takes the rules, kToOption, kFromOption and kMaxGuessedOption, and sends progress and warnings to
// the console.
absl::Status ParseJobOptions(const Arguments& arguments, JobOptions& options);

// The rules of every kRulesOption.
absl::StatusOr<Rules> LoadRules(const Arguments& arguments);

absl::StatusOr<Input> ReadInput(const std::string& path);

void WarnOfFlaws(const Input& input, const Symbols& symbols);

// ReadSymbols(), and then WarnOfFlaws().
absl::StatusOr<Symbols> ReadNames(const Input& input);
absl::StatusOr<std::vector<Symbols>> ReadNames(const std::vector<std::string>& paths);

}  // namespace cxxremap

#endif  // REMAP_CLI_INPUTS_H_
