#ifndef REMAP_OUTLINE_COMPILE_COMMAND_H_
#define REMAP_OUTLINE_COMPILE_COMMAND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/support/input.h"

namespace cxxremap::outline {

struct CompileCommand {
  // A path of the command, as this process can open it.
  std::string Resolve(const std::string& path) const;

  std::string directory;
  std::string source;
  std::vector<std::string> arguments;  // The compiler is first, after any `env` or launcher.
};

// Reads a compile_commands.json. Leaves out the commands that make no code of C, C++ or
// Objective-C, such as links and those for assembly and for precompiled headers.
absl::StatusOr<std::vector<CompileCommand>> ReadCompileCommands(const Input& input);

// The arguments that decide what code clang generates: with response files expanded, and without a
// launcher such as ccache, any file to write, or any profile to make or use.
absl::StatusOr<std::vector<std::string>> EssentialArguments(const CompileCommand& command);

// Whether a command is of a build that is to be sampled, or that uses a sample profile. It must
// optimise, since clang has no use for samples otherwise. `essential` are its EssentialArguments().
bool ConcernsSamples(const CompileCommand& command, const std::vector<std::string>& essential);

// The words that give the compiler its environment, such as {"env", "CPATH=include"}, or none.
std::vector<std::string> EnvironmentPrefix(const CompileCommand& command);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_COMPILE_COMMAND_H_
