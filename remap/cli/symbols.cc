#include "llvm/Support/raw_ostream.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::vector<Symbols> files, ReadNames(arguments.operands()));
  HideProgress();
  RETURN_IF_ERROR(
      StreamOutput(arguments.Value(kOutputOption).value_or("-"), [&](llvm::raw_ostream& out) {
        for (const Symbols& file : files) {
          for (const std::string_view name : file.names) out << name << '\n';
        }
      }));
  return Answer::kYes;
}

}  // namespace

Command SymbolsCommand() {
  return {"symbols",
          "FILE... [-o FILE]",
          "Print the names that binaries, bitcode, profiles or lists hold",
          "new-binary > new.txt",
          1,
          Command::kAny,
          {kOutputOption},
          Run};
}

}  // namespace cxxremap
