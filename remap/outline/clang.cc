#include "remap/outline/clang.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "remap/outline/outline.h"
#include "remap/support/input.h"
#include "remap/support/signals.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

using llvm::StringRef;

constexpr unsigned kOldestClang = 14;

constexpr std::string_view kModuleStart =
    "*** IR Dump After PGOInstrumentationGen on [module] ***\n";
constexpr std::string_view kModuleEnd = "*** IR Dump Before InstrProfiling";

// None of these changes a hash.
constexpr std::array kPrintInstrumented = {
    "-fprofile-generate", "-c", "-emit-llvm", "-o", "/dev/null", "-w", "-Qunused-arguments",
    "-fno-color-diagnostics", "-fno-crash-diagnostics",
    // Asking for a remark gives the IR its source locations, and the next option the symbol of
    // every inlined function. A -g option would do so too, but can change the number of counters.
    "-Rpass=nonesuch", "-Xclang", "-fdebug-info-for-profiling", "-gcolumn-info",
    "-fdebug-compilation-dir=.",
    // -print-after would make a system call for each token. The pass has had three names.
    "-mllvm", "-print-changed=quiet", "-mllvm",
    "-filter-passes=PGOInstrumentationGen,pgo-instr-gen,ctx-instr-gen",
    // The heading of this dump is the sign to stop, which saves all of the optimiser's time.
    "-mllvm", "-print-before=instrprof"};

struct Printed {
  std::string text;  // Standard output and error together.
  bool succeeded = false;
};

// Runs a program until it ends or prints `enough`. LLVM's ExecuteAndWait() has neither a pipe nor a
// working directory.
absl::StatusOr<Printed> Run(std::vector<std::string> arguments, const std::string& directory,
                            std::string_view enough = "") {
  if (!llvm::sys::fs::is_directory(directory)) return FileError(directory, "no such directory");
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) return FileError("a pipe", llvm::sys::StrError());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipe[1], STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(pipe[1]);

  Printed printed;
  std::array<char, 1 << 16> buffer;
  while (error == 0 && !printed.succeeded) {
    const ssize_t size =
        llvm::sys::RetryAfterSignal(-1, read, pipe[0], buffer.data(), buffer.size());
    if (size <= 0) break;
    printed.text.append(buffer.data(), size);
    // A string constant could hold the same words, but not at the start of a line.
    const StringRef fresh = StringRef(printed.text).take_back(size + enough.size() + 3);
    printed.succeeded = !enough.empty() && (fresh.contains("\n" + std::string(enough)) ||
                                            fresh.contains("\n; " + std::string(enough)));
  }
  if (printed.succeeded) kill(child, SIGKILL);
  close(pipe[0]);
  if (error != 0) return FileError(arguments[0], "cannot be run: " + llvm::sys::StrError(error));
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (enough.empty()) printed.succeeded = status == 0;
  return printed;
}

// clang lists them with the escapes of a C string.
absl::StatusOr<std::vector<std::string>> ReadHeaderList(const std::string& path) {
  ASSIGN_OR_RETURN(const Input list, Input::Read(path));
  std::vector<std::string> headers;
  for (const StringRef line : llvm::split(list.bytes(), '\n')) {
    if (line.empty()) continue;
    std::string& header = headers.emplace_back();
    for (size_t i = 0; i < line.size(); ++i) {
      header += line[line[i] == '\\' && i + 1 < line.size() ? ++i : i];
    }
  }
  return headers;
}

}  // namespace

absl::StatusOr<ClangVersion> AskVersion(const std::string& compiler, const std::string& directory) {
  ASSIGN_OR_RETURN(const Printed printed, Run({compiler, "--version"}, directory));
  ClangVersion version;
  if (StringRef(printed.text).split("clang version ").second.consumeInteger(10, version.major) ||
      version.major < kOldestClang) {
    return FileError(compiler, "not clang 14 or later; configure the build with your clang");
  }
  version.text = StringRef(printed.text).split("InstalledDir:").first.str();
  return version;
}

absl::StatusOr<Instrumented> Instrument(std::vector<std::string> arguments,
                                        const std::string& directory, const ClangVersion& version) {
  llvm::SmallString<128> list;
  std::error_code error = llvm::sys::fs::createTemporaryFile("cxxremap", "headers", list);
  if (!error) error = llvm::sys::fs::make_absolute(list);
  if (error) return FileError("a temporary file", error.message());
  const llvm::FileRemover remover(list);
  RemoveOnSignal(std::string(list));

  arguments.insert(arguments.end(), kPrintInstrumented.begin(), kPrintInstrumented.end());
  // -MD writes its file only at the very end.
  arguments.insert(arguments.end(), {"-Xclang", "-sys-header-deps", "-Xclang",
                                     "-header-include-file", "-Xclang", std::string(list)});
  if (version.major >= kFirstClangWithVTables) {
    arguments.insert(arguments.end(), {"-mllvm", "-enable-vtable-value-profiling"});
  }
  ASSIGN_OR_RETURN(Printed printed, Run(std::move(arguments), directory, kModuleEnd));
  const size_t start = printed.text.find(kModuleStart);
  if (!printed.succeeded || start == std::string::npos) {
    const StringRef said = StringRef(printed.text).take_front(start).take_front(2000).rtrim();
    return absl::InvalidArgumentError("the compile did not get as far as instrumentation" +
                                      (said.empty() ? "" : ":\n" + said.str()));
  }
  // Without the start of the second dump.
  printed.text.resize(printed.text.rfind('\n', printed.text.rfind(kModuleEnd)) + 1);
  ASSIGN_OR_RETURN(std::vector<std::string> headers, ReadHeaderList(std::string(list)));
  return Instrumented{std::move(printed.text.erase(0, start)), std::move(headers)};
}

}  // namespace cxxremap::outline
