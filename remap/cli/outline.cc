#include "remap/outline/outline.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/outline/make_outline.h"
#include "remap/outline/outline_file.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using outline::CompileCommand;
using outline::Outline;
using outline::Progress;

constexpr Option kJobs = {"jobs", "N", "Run this many compiles at once; by default one a core",
                          Option::kOnce, "j"};
constexpr Option kExtraArg = {"extra-arg", "FLAG", "Add this to every command; may be repeated",
                              Option::kRepeated};

constexpr Option kOnly = {"only", "TEXT", "Take only commands that contain this; may be repeated",
                          Option::kRepeated};

bool Contains(const CompileCommand& command, const std::vector<std::string>& texts) {
  const std::string line = llvm::join(command.arguments, " ");
  return llvm::any_of(texts, [&](const std::string& text) { return line.find(text) != line.npos; });
}

// What the last run wrote there, or nothing.
Input EarlierOutput(const std::string& path) {
  const Input nothing = Input::FromBytes("", path);
  return path != "-" && llvm::sys::fs::is_regular_file(path) ? Input::Read(path).value_or(nothing)
                                                             : nothing;
}

// Adds a database's commands to `commands`, or a finished outline to `out`.
absl::Status ReadOperand(std::string path, std::vector<CompileCommand>& commands,
                         outline::Builder& out) {
  if (llvm::sys::fs::is_directory(path)) path += "/compile_commands.json";
  ASSIGN_OR_RETURN(const Input input, ReadInput(path));
  if (outline::IsOutline(input.bytes())) {
    ASSIGN_OR_RETURN(const Outline part, outline::ReadOutline(input));
    out.Import(part, part.units);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::vector<CompileCommand> more, outline::ReadCompileCommands(input));
  if (more.empty()) return FileError(input.name(), "has no command that compiles C or C++");
  commands.insert(commands.end(), more.begin(), more.end());
  return absl::OkStatus();
}

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.Value(kOutputOption);
  if (!output) return arguments.UsageError("outline needs -o OUT");
  unsigned jobs = 0;
  if (const auto text = arguments.Value(kJobs); text && !absl::SimpleAtoi(*text, &jobs)) {
    return arguments.UsageError("--jobs takes a number, not '" + *text + "'");
  }

  outline::Builder builder;
  std::vector<CompileCommand> commands;
  for (const std::string& path : arguments.operands()) {
    RETURN_IF_ERROR(ReadOperand(path, commands, builder));
  }
  if (const std::vector<std::string> texts = arguments.Values(kOnly); !texts.empty()) {
    llvm::erase_if(commands, [&](const CompileCommand& each) { return !Contains(each, texts); });
    if (commands.empty()) return arguments.UsageError("no command contains the text of --only");
  }
  const std::vector<std::string> extra = arguments.Values(kExtraArg);
  for (CompileCommand& command : commands) {
    command.arguments.insert(command.arguments.end(), extra.begin(), extra.end());
  }

  const auto observe = [&](const CompileCommand& command, const absl::Status& status,
                           Progress now) {
    if (!status.ok()) Say("error: " + command.source + ": " + std::string(status.message()) + "\n");
    ShowProgress(absl::StrFormat("outlined %d of %d sources",
                                 now.compiled + now.reused + now.failed, commands.size()));
  };
  ShowProgress(absl::StrFormat("outlined 0 of %d sources", commands.size()));
  // An earlier outline that cannot be read is no error: its commands are just run again.
  const Input earlier = EarlierOutput(*output);
  const Progress done = OutlineCommands(commands, outline::ReadOutline(earlier).value_or(Outline()),
                                        jobs, observe, builder);
  if (done.failed > 0 && done.failed == commands.size()) {
    return FileError(*output, "not written, since no source could be outlined");
  }

  ShowProgress("writing " + *output);
  const Outline result = outline::Sorted(std::move(builder).Finish());
  const std::string bytes = outline::EncodeOutline(result);
  HideProgress();
  // An unchanged outline is not written again, since a newer file would make a build redo what
  // depends on it.
  if (bytes != earlier.bytes()) RETURN_IF_ERROR(WriteText(*output, bytes));
  Say(absl::StrFormat("sources: %d compiled, %d up to date, %d failed; functions: %d\n",
                      done.compiled, done.reused, done.failed, result.functions.size() - 1));
  return done.failed == 0 ? Answer::kYes : Answer::kNo;
}

}  // namespace

Command OutlineCommand() {
  return {"outline",
          "COMPILE_COMMANDS... -o OUT [OPTION]...",
          "Record a build's control flow, so that changed bodies can be estimated",
          "build/compile_commands.json -o new.outline",
          1,
          Command::kAny,
          {kOutputOption, kJobs, kOnly, kExtraArg},
          Run};
}

}  // namespace cxxremap
