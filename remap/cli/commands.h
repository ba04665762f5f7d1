#ifndef REMAP_CLI_COMMANDS_H_
#define REMAP_CLI_COMMANDS_H_

#include "remap/cli/command.h"

namespace cxxremap {

// Each is defined in the file of its name, or else in rule_commands.cc or name_commands.cc.
Command CheckCommand();
Command ConvertCommand();
Command ExplainCommand();
Command FlagsCommand();
Command InferCommand();
Command MatchCommand();
Command OutlineCommand();
Command PresetsCommand();
Command RenameCommand();
Command ReportCommand();
Command SymbolsCommand();

}  // namespace cxxremap

#endif  // REMAP_CLI_COMMANDS_H_
