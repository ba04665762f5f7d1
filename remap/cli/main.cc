#include <fcntl.h>
#include <unistd.h>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/Config/llvm-config.h"
#include "remap/cli/command.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/support/output.h"
#include "remap/support/signals.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr std::string_view kVersion = "cxxremap 0.1.0 (LLVM " LLVM_VERSION_STRING ")\n";

constexpr int kErrorStatus = 2;

std::vector<Command> Commands() {
  return {
      // In the order of the help.
      FlagsCommand(),  OutlineCommand(), ReportCommand(),  ConvertCommand(),
      CheckCommand(),  InferCommand(),   MatchCommand(),   ExplainCommand(),
      RenameCommand(), PresetsCommand(), SymbolsCommand(),
  };
}

// If a standard stream is closed, the next file to be opened gets its descriptor, and with it what
// was meant for the stream. So the descriptor is taken here, by a file that fails as the closed
// stream would.
void FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) != -1) continue;
    stream == STDIN_FILENO ? open("/dev/null", O_WRONLY) : open("/", O_RDONLY);
  }
}

absl::StatusOr<Answer> Print(std::string_view text) {
  RETURN_IF_ERROR(WriteText("-", text));
  return Answer::kYes;
}

absl::StatusOr<Answer> Run(int argc, char** argv) {
  if (argc < 2) return absl::InvalidArgumentError("no command given; see 'cxxremap --help'");
  const std::string first = argv[1];
  if (first == "--version") return Print(kVersion);

  const std::vector<Command> commands = Commands();
  const bool wants_help = first == "--help" || first == "-h" || first == "help";
  if (wants_help && argc == 2) return Print(Help(commands));

  const std::string name = wants_help ? argv[2] : first;
  for (const Command& command : commands) {
    if (command.name != name) continue;
    if (wants_help) return Print(Help(command));
    ASSIGN_OR_RETURN(const Arguments arguments, Arguments::Parse(command, argc - 1, argv + 1));
    return arguments.Has(kHelpOption) ? Print(Help(command)) : command.run(arguments);
  }
  return absl::InvalidArgumentError("unknown command '" + name + "'; see 'cxxremap --help'");
}

}  // namespace
}  // namespace cxxremap

int main(int argc, char** argv) {
  cxxremap::FillClosedStreams();
  cxxremap::ReadingWithLlvm::ExitOnCrash(cxxremap::kErrorStatus);
  const absl::StatusOr<cxxremap::Answer> answer = cxxremap::Run(argc, argv);
  if (answer.ok()) return static_cast<int>(*answer);
  cxxremap::Say("error: " + std::string(answer.status().message()) + "\n");
  return cxxremap::kErrorStatus;
}
