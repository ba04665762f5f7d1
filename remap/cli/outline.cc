#include "remap/outline/outline.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/names/profile_name.h"
#include "remap/outline/make_outline.h"
#include "remap/outline/outline_file.h"
#include "remap/report/words.h"
#include "remap/support/output.h"
#include "remap/support/status.h"
#include "remap/symbols/build_product.h"
#include "remap/symbols/embedded.h"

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

// What the last run wrote there. If that cannot be read, its commands are just run again.
Outline EarlierOutline(const std::string& path) {
  if (path == "-" || !llvm::sys::fs::is_regular_file(path)) return {};
  const absl::StatusOr<Input> input = Input::Read(path);
  return input.ok() ? outline::ReadOutline(*input).value_or(Outline()) : Outline();
}

// The files that a command names itself: its compiler, its source and its response files.
std::vector<std::string> NamedFiles(const CompileCommand& command) {
  std::vector<std::string> files = {command.Resolve(command.arguments.front()),
                                    command.Resolve(command.source)};
  for (llvm::StringRef word : command.arguments) {
    if (word.consume_front("@")) files.push_back(command.Resolve(word.str()));
  }
  return files;
}

// Adds the outlines that the plugin has recorded in an instrumented program, library or object.
absl::Status ReadRecorded(const Input& input, outline::Builder& out) {
  ASSIGN_OR_RETURN(const CompiledCode code, ReadCompiledCode(input, kOutlineSection));
  if (code.embedded.empty()) {
    return FileError(input.name(),
                     "has no outline; compile it with the flags of `cxxremap flags --record`, and "
                     "do not strip it");
  }
  llvm::StringSet<> outlined;
  for (const Input& bytes : code.embedded) {
    ASSIGN_OR_RETURN(const Outline module, outline::ReadOutline(bytes));
    out.Import(module, module.units);
    for (const outline::Function& function : module.functions)
      outlined.insert(module.NameOf(function));
  }
  ASSIGN_OR_RETURN(Symbols symbols, ReadSymbols(input));
  llvm::erase_if(symbols.records, [&](const InstrumentedRecord& record) {
    return outlined.contains(WithSemicolon(record.name)) || outlined.contains(record.name);
  });
  if (symbols.records.empty()) return absl::OkStatus();
  Say(absl::StrFormat(
      "warning: %s: has no outline of %s, such as %s; compile every source, those of libraries "
      "too, with the flags of `cxxremap flags --record`\n",
      input.name(), Plural(symbols.records.size(), "instrumented function"),
      Printable(symbols.records.front().name)));
  return absl::OkStatus();
}

// Adds a database's commands to `commands`, or finished outlines to `out`.
absl::Status ReadOperand(const std::string& path, std::vector<CompileCommand>& commands,
                         outline::Builder& out) {
  ASSIGN_OR_RETURN(const Input input, ReadInput(path));
  if (IsBuildProduct(input.bytes())) return ReadRecorded(input, out);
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
  for (std::string path : arguments.operands()) {
    if (llvm::sys::fs::is_directory(path)) path += "/compile_commands.json";
    RETURN_IF_ERROR(arguments.CheckOutput(kOutputOption, {path}));
    RETURN_IF_ERROR(ReadOperand(path, commands, builder));
  }
  for (const CompileCommand& command : commands) {
    RETURN_IF_ERROR(arguments.CheckOutput(kOutputOption, NamedFiles(command)));
  }
  if (const std::vector<std::string> texts = arguments.Values(kOnly); !texts.empty()) {
    llvm::erase_if(commands, [&](const CompileCommand& each) { return !Contains(each, texts); });
    if (commands.empty()) return arguments.UsageError("no command contains the text of --only");
  }
  const std::vector<std::string> extra = arguments.Values(kExtraArg);
  for (CompileCommand& command : commands) {
    command.arguments.insert(command.arguments.end(), extra.begin(), extra.end());
  }

  absl::Status spares_inputs;
  const auto observe = [&](const CompileCommand& command, const std::vector<std::string>& inputs,
                           const absl::Status& status, Progress now) {
    spares_inputs.Update(arguments.CheckOutput(kOutputOption, inputs));
    if (!status.ok()) Say("error: " + command.source + ": " + std::string(status.message()) + "\n");
    ShowProgress(absl::StrFormat("outlined %d of %d sources",
                                 now.compiled + now.reused + now.failed, commands.size()));
  };
  ShowProgress(absl::StrFormat("outlined 0 of %d sources", commands.size()));
  const Progress done = OutlineCommands(commands, EarlierOutline(*output), jobs, observe, builder);
  RETURN_IF_ERROR(spares_inputs);
  if (done.failed > 0 && done.failed == commands.size()) {
    return FileError(*output, "not written, since no source could be outlined");
  }

  ShowProgress("writing " + *output);
  const Outline result = outline::Sorted(std::move(builder).Finish());
  const std::string bytes = outline::EncodeOutline(result);
  HideProgress();
  RETURN_IF_ERROR(WriteText(*output, bytes));
  const size_t failed = llvm::count_if(result.units, [](const auto& unit) { return unit.failed; });
  const std::string sources =
      commands.empty() ? absl::StrFormat("%d outlined", result.units.size() - failed)
                       : absl::StrFormat("%d compiled, %d up to date", done.compiled, done.reused);
  Say(absl::StrFormat("sources: %s, %d failed; functions: %d\n", sources, failed,
                      result.functions.size() - 1));
  return failed == 0 ? Answer::kYes : Answer::kNo;
}

}  // namespace

Command OutlineCommand() {
  return {"outline",
          "(BINARY | COMPILE_COMMANDS)... -o OUT [OPTION]...",
          "Save a build's control flow, so that changed bodies can be estimated",
          "instrumented-app -o app.outline",
          1,
          Command::kAny,
          {kOutputOption, kJobs, kOnly, kExtraArg},
          Run};
}

}  // namespace cxxremap
