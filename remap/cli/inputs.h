// Reads what a command line names, with progress and warnings on the console.

#ifndef REMAP_CLI_INPUTS_H_
#define REMAP_CLI_INPUTS_H_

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
    "from", "OLD", "Take names for a profile's bare hashes from here", Option::kRepeated};

// Takes the rules, kToOption and kFromOption, and sends progress and warnings to the console.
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
