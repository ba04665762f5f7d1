#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "remap/cli/commands.h"
#include "remap/cli/inputs.h"
#include "remap/formats/instr/version.h"
#include "remap/plugin/usable_profile.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

constexpr Option kCompiler = {"compiler", "CXX", "The clang to use; by default $CXX, or clang++"};

absl::StatusOr<unsigned> ClangVersion(const std::string& compiler) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(compiler);
  llvm::SmallString<128> log;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("cxxremap", "txt", log)) {
    return FileError("a temporary file", error.message());
  }
  const llvm::FileRemover remover(log);
  if (!program || llvm::sys::ExecuteAndWait(*program, {compiler, "--version"}, std::nullopt,
                                            {"", log.str(), ""}) != 0) {
    return FileError(compiler, "cannot be run; name your clang with --compiler");
  }
  ASSIGN_OR_RETURN(const Input output, Input::Read(std::string(log)));
  unsigned major = 0;
  if (llvm::StringRef(output.bytes()).split("clang version ").second.consumeInteger(10, major)) {
    return FileError(compiler, "not clang; name your clang with --compiler");
  }
  return major;
}

// Beside an installed command, or beside one that Bazel has just built.
absl::StatusOr<std::string> FindPlugin(const std::string& compiler, unsigned version) {
  constexpr unsigned kOldestClang = 17;
  if (version < kOldestClang) {
    return FileError(compiler, absl::StrFormat("the plugin needs clang %d or later, not %d; name "
                                               "another with --compiler, or use `cxxremap convert`",
                                               kOldestClang, version));
  }
  const std::string name = "plugin-clang-" + std::to_string(version) + ".so";
  const fs::path folder = fs::path(llvm::sys::fs::getMainExecutable("", nullptr)).parent_path();
  const fs::path installed = folder.parent_path() / "lib/cxxremap" / name;
  for (const fs::path& plugin : {installed, folder / "remap/plugin" / name}) {
    if (llvm::sys::fs::exists(plugin.string())) return plugin.string();
  }
  return FileError(
      installed.string(),
      absl::StrFormat(
          "missing; install the headers of LLVM %d (llvm-%d-dev on Debian), and then run "
          "`tools/install` again or `bazel build //remap/plugin:plugins`; or use "
          "`cxxremap convert`, which needs no plugin",
          version, version));
}

// The flag that makes this clang use the profile.
absl::StatusOr<std::string> ProfileFlag(const std::string& path, unsigned clang) {
  ASSIGN_OR_RETURN(const Input input, ReadInput(path));
  ASSIGN_OR_RETURN(const auto profile, plugin::UsableProfile::Open(input));
  if (!profile.indexed) return "-fprofile-sample-use=";
  const unsigned readable = instr::NewestVersionFor(clang);
  if (profile.indexed->version() > readable) {
    return FileError(path,
                     absl::StrFormat("clang %d cannot read version %d; rewrite it with `cxxremap "
                                     "convert PROFILE --profile-version %d -o OUT`",
                                     clang, profile.indexed->version(), readable));
  }
  return "-fprofile-use=";
}

// The paths must be absolute, since a build may run the compiler in any folder.
std::string Absolute(const std::string& path) {
  llvm::SmallString<128> absolute(path);
  return llvm::sys::fs::make_absolute(absolute) ? path : std::string(absolute);
}

// A response file takes the character after a backslash as it is, and so does a shell.
std::string Escaped(const std::string& word) {
  std::string escaped;
  for (const char c : word) {
    if (llvm::StringRef(" \t\r\n\"'\\`$&;|<>()*?[]{}!#").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  const std::string& profile = arguments.operands().front();
  const std::vector<std::string> rules = arguments.Values(kRulesOption);
  if (rules.empty()) return arguments.UsageError("flags needs -r RULES");
  if (profile == "-" || llvm::is_contained(rules, "-")) {
    return arguments.UsageError(
        "every compile reads these files, so neither can be standard input");
  }
  RETURN_IF_ERROR(LoadRules(arguments).status());

  const char* const cxx = std::getenv("CXX");
  const std::string compiler =
      arguments.Value(kCompiler).value_or(cxx != nullptr && *cxx != '\0' ? cxx : "clang++");
  if (compiler.empty()) return arguments.UsageError("--compiler needs a program");
  ASSIGN_OR_RETURN(const unsigned version, ClangVersion(compiler));
  ASSIGN_OR_RETURN(const std::string use, ProfileFlag(profile, version));
  ASSIGN_OR_RETURN(const std::string plugin, FindPlugin(compiler, version));

  // -fplugin loads it in time for its option. -Xclang keeps that from the assembler and linker.
  std::string flags = use + Escaped(Absolute(profile)) + "\n";
  flags += "-fplugin=" + Escaped(plugin) + "\n-fpass-plugin=" + Escaped(plugin) + "\n";
  for (const std::string& file : rules) {
    flags += "-Xclang -mllvm -Xclang -cxxremap-rules=" + Escaped(Absolute(file)) + "\n";
    flags += "-Xclang -fdepfile-entry=" + Escaped(Absolute(file)) + "\n";
  }
  flags += "-Xclang -fdepfile-entry=" + Escaped(Absolute(profile)) + "\n";
  RETURN_IF_ERROR(WriteText(arguments.Value(kOutputOption).value_or("-"), flags));
  return Answer::kYes;
}

}  // namespace

Command FlagsCommand() {
  return {"flags",
          "PROFILE -r RULES... [--compiler CXX] [-o FILE]",
          "Print the clang flags that remap a profile during each compile",
          "old.profdata -r rules.txt --compiler clang++-19 > pgo.rsp",
          1,
          1,
          {kRulesOption, kCompiler, kOutputOption},
          Run};
}

}  // namespace cxxremap
