#ifndef REMAP_CLI_HELP_H_
#define REMAP_CLI_HELP_H_

#include <string>
#include <vector>

#include "remap/cli/command.h"

namespace cxxremap {

// What `cxxremap --help` and `cxxremap COMMAND --help` print.
std::string Help(const std::vector<Command>& commands);
std::string Help(const Command& command);

// "cxxremap match OLD NEW [OPTION]...".
std::string Synopsis(const Command& command);

// The shortest way to give an option: "-o", "--json".
std::string Spelling(const Option& option);

}  // namespace cxxremap

#endif  // REMAP_CLI_HELP_H_
