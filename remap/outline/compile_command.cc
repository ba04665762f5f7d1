#include "remap/outline/compile_command.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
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

// Takes quotes and backslashes as a shell does. LLVM's tokenizer is for response files, where a
// backslash escapes inside single quotes too.
std::vector<std::string> ShellWords(StringRef line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && llvm::isSpace(c)) {
      in_word = false;
      continue;
    }
    const bool escapes = c == '\\' && i + 1 < line.size() && quote != '\'' &&
                         (quote == 0 || StringRef("\"\\$`\n").contains(line[i + 1]));
    if (escapes && line[++i] == '\n') continue;
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (!escapes && (quote == 0 ? c == '"' || c == '\'' : c == quote)) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += line[i];
    }
  }
  return words;
}

bool SetsVariable(StringRef word) {
  const StringRef name = word.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  return !name.empty() && word.drop_front(name.size()).starts_with("=");
}

// A command in two parts: "env LC_ALL=C ccache clang -c a.c" has the settings {"LC_ALL=C"}, and
// runs {"clang", "-c", "a.c"}.
struct Launch {
  explicit Launch(llvm::ArrayRef<std::string> words) : runs(words) {
    const Words launchers = {"ccache", "sccache", "distcc", "icecc", "buildcache", "env"};
    while (runs.size() > 1) {
      size_t count = 1;
      if (SetsVariable(runs[0]) || runs[0] == "-i" || runs[0] == "-u") {
        count = runs[0] == "-u" ? 2 : 1;
        llvm::append_range(settings, runs.take_front(count));
      } else if (llvm::sys::path::filename(runs[0]) == "cmake" && runs[1] == "-E") {
        // This is how CMake sets variables, and how it runs a linter beside the compiler.
        const bool lints = llvm::is_contained(runs, "__run_co_compile");
        count = lints ? llvm::find(runs, "--") - runs.begin() + 1 : 2;
      } else if (!llvm::is_contained(launchers, llvm::sys::path::filename(runs[0]))) {
        break;
      }
      runs = runs.drop_front(std::min(count, runs.size() - 1));
    }
  }

  std::vector<std::string> settings;  // As `env` takes them.
  llvm::ArrayRef<std::string> runs;
};

// The driver runs `clang -cc1` as a child, and bear records both.
bool IsChildOfDriver(const CompileCommand& command) {
  return command.arguments.size() > 1 && command.arguments[1] == "-cc1";
}

// The language that -x gives the source, or else nothing.
StringRef StatedLanguage(llvm::ArrayRef<std::string> words, StringRef source) {
  StringRef language;
  for (size_t i = 1; i < words.size(); ++i) {
    const StringRef word = words[i];
    if (llvm::sys::path::filename(word) == llvm::sys::path::filename(source)) break;
    if (words[i - 1] == "-x") language = word;
    if (word.starts_with("-x")) language = word.drop_front(2);
  }
  return language == "none" ? "" : language;
}

// `ninja -t compdb` lists every step of a build, such as links, copies and scans for modules.
bool MakesCode(const CompileCommand& command) {
  if (command.arguments.empty()) return false;
  const llvm::ArrayRef<std::string> words = Launch(command.arguments).runs;
  const StringRef program = llvm::sys::path::filename(words.front());
  const auto has_any = [&](Words options) {
    return llvm::any_of(words, [&](StringRef word) { return llvm::is_contained(options, word); });
  };
  if (StartsWithAny(program, {"clang-scan-deps", "clang-tidy", "clang-format"}) ||
      has_any({"-E", "-M", "-MM", "-fsyntax-only", "--precompile", "--analyze", "-emit-pch",
               "-cc1as"})) {
    return false;
  }
  if (const StringRef language = StatedLanguage(words, command.source); !language.empty()) {
    return StartsWithAny(language, {"c", "objective-c", "hip", "pcm"}) &&
           !language.contains("header");
  }
  const std::string extension = llvm::sys::path::extension(command.source).lower();
  if (has_any({"-c", "-S"})) {
    return !llvm::is_contained(Words{".s", ".sx", ".asm", ".rc", ".f", ".f90", ".swift", ".h",
                                     ".hh", ".hpp", ".hxx", ".o", ".a"},
                               extension);
  }
  // It may compile and link in one step, or have -c in a response file.
  const bool is_compiler = llvm::any_of(Words{"clang", "cc", "++", "cxx"},
                                        [&](StringRef part) { return program.contains(part); });
  return is_compiler && llvm::is_contained(Words{".c", ".cc", ".cp", ".cpp", ".cxx", ".c++",
                                                 ".cppm", ".ixx", ".i", ".ii", ".m", ".mm", ".cu"},
                                           extension);
}

// Finds the compile in a line such as "cd sub && rm -f a.o && clang -c a.c > log". An operator must
// stand apart, since some tools leave -DTYPE=vector<int> unquoted.
void TakeCompileFromLine(StringRef line, CompileCommand& command) {
  bool is_redirected = false;
  for (std::string& word : ShellWords(line)) {
    if (llvm::is_contained(Words{"&&", "||", ";", "|"}, word)) {
      if (MakesCode(command)) return;
      if (command.arguments.size() == 2 && command.arguments[0] == "cd") {
        command.directory = command.Resolve(command.arguments[1]);
      }
      command.arguments.clear();
    } else if (StartsWithAny(word, {">", "1>", "2>", "&>"})) {
      is_redirected = word.back() == '>';
    } else if (!std::exchange(is_redirected, false)) {
      command.arguments.push_back(std::move(word));
    }
  }
}

// Ninja gives a phony target an empty "command". The result then has no arguments.
std::optional<CompileCommand> FromJson(const llvm::json::Value& entry, llvm::json::Path path) {
  CompileCommand command;
  std::optional<std::string> line;
  llvm::json::ObjectMapper fields(entry, path);
  if (!fields || !fields.map("directory", command.directory) ||
      !fields.map("file", command.source) || !fields.mapOptional("arguments", command.arguments) ||
      !fields.map("command", line)) {
    return std::nullopt;
  }
  if (!command.arguments.empty()) return command;
  if (!line) {
    path.report("neither \"arguments\" nor \"command\"");
    return std::nullopt;
  }
  TakeCompileFromLine(*line, command);
  return command;
}

// Each entry that `clang -MJ` writes ends in a comma, and so does the last of a joined list.
std::string WithoutLastComma(StringRef json) {
  std::string text = json.str();
  json = json.rtrim();
  if (json.consume_back("]") && json.rtrim().ends_with(",")) text[json.rtrim().size() - 1] = ' ';
  return text;
}

// A child whose driver is not listed stays, so that its source is not left out in silence.
void RemoveChildrenOfDrivers(std::vector<CompileCommand>& commands) {
  llvm::StringSet<> driven;
  for (const CompileCommand& command : commands) {
    if (!IsChildOfDriver(command)) driven.insert(command.Resolve(command.source));
  }
  llvm::erase_if(commands, [&](const CompileCommand& command) {
    return IsChildOfDriver(command) && driven.contains(command.Resolve(command.source));
  });
}

// Options that instrument in a way of their own, read a profile, or load our plugin.
bool ConcernsProfiles(StringRef word) {
  word.consume_front("-Xclang=");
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
  if (word == "-Xanalyzer") return 2;  // `cxxremap flags` names the profile there too.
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
  ASSIGN_OR_RETURN(const llvm::json::Value json,
                   FromLlvm(llvm::json::parse(WithoutLastComma(text.bytes())), file));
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
  RemoveChildrenOfDrivers(commands);
  return commands;
}

absl::StatusOr<std::vector<std::string>> EssentialArguments(const CompileCommand& command) {
  if (IsChildOfDriver(command)) {
    return absl::InvalidArgumentError(
        "only its `clang -cc1` is listed, and not the driver's command");
  }
  llvm::SmallVector<const char*> words;
  for (const std::string& word : Launch(command.arguments).runs) {
    // From 3.28 on, CMake gives every C++20 source a list of the modules that it imports. Only the
    // build writes that, and a source that imports none needs none.
    const bool is_module_map =
        StringRef(word).starts_with("@") && StringRef(word).ends_with(".modmap");
    if (words.empty() || !is_module_map || llvm::sys::fs::exists(command.Resolve(word.substr(1)))) {
      words.push_back(word.c_str());
    }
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

bool ConcernsSamples(const CompileCommand& command, const std::vector<std::string>& essential) {
  const auto is_for_samples = [](StringRef word) {
    return StartsWithAny(word, {"-fdebug-info-for-profiling", "-fpseudo-probe-for-profiling",
                                "-fprofile-sample-use", "-fauto-profile"});
  };
  StringRef level = "-O0";
  for (const StringRef word : essential) {
    if (word.starts_with("-O") && !word.starts_with("-ObjC")) level = word;
  }
  return level != "-O0" && (llvm::any_of(command.arguments, is_for_samples) ||
                            llvm::any_of(essential, is_for_samples));
}

std::vector<std::string> EnvironmentPrefix(const CompileCommand& command) {
  std::vector<std::string> prefix = Launch(command.arguments).settings;
  if (!prefix.empty()) prefix.insert(prefix.begin(), "env");
  return prefix;
}

}  // namespace cxxremap::outline
