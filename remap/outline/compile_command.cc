#include "remap/outline/compile_command.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

using llvm::StringRef;
using Words = std::initializer_list<StringRef>;

bool StartsWithAny(StringRef word, Words prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return word.starts_with(prefix); });
}

std::optional<CompileCommand> FromJson(const llvm::json::Value& entry, llvm::json::Path path) {
  CompileCommand command;
  std::string line;
  llvm::json::ObjectMapper fields(entry, path);
  if (!fields || !fields.map("directory", command.directory) ||
      !fields.map("file", command.source) || !fields.mapOptional("arguments", command.arguments) ||
      !fields.mapOptional("command", line)) {
    return std::nullopt;
  }
  if (command.arguments.empty()) {
    llvm::BumpPtrAllocator arena;
    llvm::StringSaver saver(arena);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(line, saver, words);
    command.arguments.assign(words.begin(), words.end());
  }
  if (!command.arguments.empty()) return command;
  path.report("neither \"arguments\" nor \"command\"");
  return std::nullopt;
}

bool MakesCode(const CompileCommand& command) {
  const Words others = {".s", ".S", ".sx", ".asm", ".rc", ".f", ".f90", ".F", ".F90", ".swift"};
  const Words headers = {".h", ".hh", ".hpp", ".hxx"};
  const StringRef extension = llvm::sys::path::extension(command.source);
  const auto makes_header = [](StringRef word) {
    word.consume_front("-x");
    return llvm::is_contained(Words{"-emit-pch", "c-header", "c++-header"}, word);
  };
  return !llvm::is_contained(others, extension) && !llvm::is_contained(headers, extension) &&
         llvm::none_of(command.arguments, makes_header);
}

// Options that instrument in a way of their own, read a profile, or load our plugin.
bool ConcernsProfiles(StringRef word) {
  return StartsWithAny(word, {"-fprofile-generate", "-fprofile-use", "-fprofile-instr-use",
                              "-fcs-profile-generate", "-fprofile-sample-use", "-fauto-profile",
                              "-fprofile-remapping-file", "-fmemory-profile-use",
                              "-fprofile-continuous", "-ftemporal-profile",
                              "-pgo-temporal-instrumentation", "-cxxremap-", "-fdepfile-entry"}) ||
         (StartsWithAny(word, {"-fplugin=", "-fpass-plugin="}) && word.contains("plugin-clang-"));
}

bool WritesFiles(StringRef word) {
  return (word.starts_with("-o") && !StartsWithAny(word, {"-obj", "-opt", "-openmp"})) ||
         StartsWithAny(word, {"-M", "-Wp,-M", "--output", "--write-", "-save-temps", "--save-temps",
                              "-save-stats", "-ftime-trace", "-fproc-stat-report",
                              "-fsave-optimization-record", "-foptimization-record",
                              "-ftest-coverage", "-fmodule-output", "-fthin-link-bitcode"});
}

// How many of the words at the front to leave out.
size_t Unwanted(llvm::ArrayRef<const char*> words) {
  // "-Xclang -mllvm -Xclang -option" is one option.
  size_t at = 0;
  while (at + 1 < words.size() && llvm::is_contained(Words{"-Xclang", "-mllvm"}, words[at])) ++at;
  const StringRef word = words[at];
  if (ConcernsProfiles(word)) return at + 1;
  // CMake names the header too, and the precompiled one may be stale or not built yet.
  if (at == 1 && word == "-include-pch") return 4;
  if (at > 0) return 0;
  const Words with_value = {"-o",
                            "--output",
                            "-MF",
                            "-MT",
                            "-MQ",
                            "-MJ",
                            "--serialize-diagnostics",
                            "-serialize-diagnostics"};
  if (llvm::is_contained(with_value, word)) return 2;
  const bool hides_locations =
      word.starts_with("-fdebug-prefix-map") || word == "-gno-inline-line-tables";
  return WritesFiles(word) || hides_locations || word == "--" ? 1 : 0;
}

}  // namespace

std::string CompileCommand::Resolve(const std::string& path) const {
  return llvm::sys::path::is_absolute(path) ? path : directory + "/" + path;
}

absl::StatusOr<std::vector<CompileCommand>> ReadCompileCommands(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  const std::string file = input.name() + ": not a compile_commands.json";
  ASSIGN_OR_RETURN(const llvm::json::Value json, FromLlvm(llvm::json::parse(text.bytes()), file));
  const llvm::json::Array* entries = json.getAsArray();
  if (entries == nullptr) return FileError(file, "expected an array");
  std::vector<CompileCommand> commands;
  llvm::json::Path::Root root("commands");
  const llvm::json::Path path(root);
  for (size_t i = 0; i < entries->size(); ++i) {
    std::optional<CompileCommand> command = FromJson((*entries)[i], path.index(i));
    if (!command) return FromLlvm(root.getError(), input.name());
    if (MakesCode(*command)) commands.push_back(*std::move(command));
  }
  return commands;
}

absl::StatusOr<std::vector<std::string>> EssentialArguments(const CompileCommand& command) {
  llvm::SmallVector<const char*> words;
  for (const std::string& word : command.arguments) words.push_back(word.c_str());
  const Words launchers = {"ccache", "sccache", "distcc", "icecc", "buildcache"};
  while (words.size() > 1 && llvm::is_contained(launchers, llvm::sys::path::filename(words[0]))) {
    words.erase(words.begin());
  }
  llvm::BumpPtrAllocator arena;
  llvm::cl::ExpansionContext expansion(arena, llvm::cl::TokenizeGNUCommandLine);
  RETURN_IF_ERROR(FromLlvm(expansion.setCurrentDir(command.directory).expandResponseFiles(words),
                           "a response file"));

  std::vector<std::string> kept = {words.front()};
  for (size_t i = 1; i < words.size();) {
    if (const size_t count = Unwanted(llvm::ArrayRef(words).drop_front(i)); count > 0) {
      i += count;
      continue;
    }
    StringRef word = words[i++];
    if (word.starts_with("-fprofile-instr-generate")) {
      return absl::InvalidArgumentError(
          "-fprofile-instr-generate counts in the front end; outlines are for -fprofile-generate");
    }
    // The line tables must have the real paths, but __FILE__ must stay as it is in the build.
    const bool maps_paths = word.consume_front("-ffile-prefix-map=");
    kept.push_back((maps_paths ? "-fmacro-prefix-map=" : "") + word.str());
    // What follows is not the driver's to judge.
    if (word.starts_with("-X") || word == "-mllvm") {
      if (i < words.size()) kept.emplace_back(words[i++]);
    }
  }
  return kept;
}

}  // namespace cxxremap::outline
