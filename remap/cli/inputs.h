// Reads what a command line names, with progress and warnings on the console.

#ifndef REMAP_CLI_INPUTS_H_
#define REMAP_CLI_INPUTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cxxremap/rules.h"
#include "remap/cli/command.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// The rules of every kRulesOption.
absl::StatusOr<Rules> LoadRules(const Arguments& arguments);

absl::StatusOr<Input> ReadInput(const std::string& path);

void WarnOfFlaws(const Input& input, const Symbols& symbols);

// ReadSymbols(), and then WarnOfFlaws().
absl::StatusOr<Symbols> ReadNames(const Input& input);
absl::StatusOr<std::vector<Symbols>> ReadNames(const std::vector<std::string>& paths);

}  // namespace cxxremap

#endif  // REMAP_CLI_INPUTS_H_
