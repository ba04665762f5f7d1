#include "remap/outline/clang.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "remap/outline/outline.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

using llvm::StringRef;

constexpr unsigned kOldestClang = 14;

// None of these changes a hash.
constexpr std::array kPrintModule = {
    "-c", "-emit-llvm", "-w", "-Qunused-arguments", "-fno-color-diagnostics",
    "-fno-crash-diagnostics",
    // Asking for a remark gives the IR its source locations, and the next option the symbol of
    // every inlined function. A -g option would do so too, but can change the number of counters.
    "-Rpass=nonesuch", "-Xclang", "-fdebug-info-for-profiling", "-gcolumn-info",
    "-fdebug-compilation-dir=.",
    // -print-after would make a system call for each token.
    "-mllvm", "-print-changed=quiet"};

// A point of the compile at which the module is printed.
struct Dump {
  std::string_view goal;     // For messages.
  std::string_view passes;   // All the names that the pass before that point has had.
  std::string_view heading;  // Of the dump.

  // The heading of a dump before this later pass is the sign to stop, which saves all of the
  // optimiser's time.
  std::string_view later_pass;
  std::string_view later_heading;

  std::string_view sample_profile = {};  // The text of one to compile with.
};

constexpr Dump kInstrumented = {"instrumentation",
                                "PGOInstrumentationGen,pgo-instr-gen,ctx-instr-gen",
                                "*** IR Dump After PGOInstrumentationGen on [module] ***\n",
                                "instrprof", "*** IR Dump Before InstrProfiling"};

// A profile that names no function of the module leaves its code as it is. An empty one would
// change nothing at all, and so not have it printed.
constexpr Dump kSampleLoader = {"the sample loader",
                                "SampleProfileLoaderPass,sample-profile",
                                "*** IR Dump After SampleProfileLoaderPass on [module] ***\n",
                                "ipsccp",
                                "*** IR Dump Before IPSCCPPass",
                                "cxxremap.nothing:1:1\n 1: 1\n"};

struct Printed {
  std::string text;  // Standard output and error together.
  bool succeeded = false;
};

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// A process group and a temporary folder for one run of the compiler. Both end with this object,
// and with them all that the compiler started or wrote.
//
// The group's first member is a shell that waits on a pipe from this process. However this process
// ends, even by SIGKILL, the pipe closes and the shell cleans up.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    if (group_ != 0) kill(-group_, SIGKILL);
    while (group_ != 0 && llvm::sys::RetryAfterSignal(-1, waitpid, -group_, nullptr, 0) > 0) {
    }
    if (lifeline_ >= 0) close(lifeline_);
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  }

  absl::Status Open() {
    llvm::SmallString<128> folder;
    llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
    std::error_code ignored;
    std::string name = std::filesystem::absolute(folder.c_str(), ignored) / "cxxremap-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      return FileError(folder.c_str(), "cannot hold a temporary folder: " + llvm::sys::StrError());
    }
    folder_ = name;
    std::array<int, 2> pipe{};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0) return FileError("a pipe", llvm::sys::StrError());
    lifeline_ = pipe[1];
    const absl::StatusOr<pid_t> shell = Start(
        {"/bin/sh", "-c", R"(trap '' TERM; read -r _; kill -TERM 0; rm -rf -- "$0")", folder_}, "/",
        pipe[0], kNoFile);
    close(pipe[0]);
    group_ = shell.value_or(0);
    return shell.status();
  }

  static constexpr int kNoFile = -1;

  // LLVM's ExecuteAndWait() has neither a pipe nor a working directory.
  absl::StatusOr<pid_t> Start(std::vector<std::string> arguments, const std::string& directory,
                              int input, int output) const {
    std::vector<std::string> variables = {"TMPDIR=" + folder_};
    for (char** each = environ; *each != nullptr; ++each) {
      if (!StringRef(*each).starts_with("TMPDIR=")) variables.emplace_back(*each);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      const int file = stream == STDIN_FILENO ? input : output;
      if (file == kNoFile) {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
      } else {
        posix_spawn_file_actions_adddup2(&actions, file, stream);
      }
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group_);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0].c_str(), &actions, &attributes,
                                   Pointers(arguments).data(), Pointers(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return FileError(arguments[0], "cannot be run: " + llvm::sys::StrError(error));
    return child;
  }

  const std::string& folder() const { return folder_; }

 private:
  std::string folder_;
  pid_t group_ = 0;
  int lifeline_ = kNoFile;
};

// Runs a program until it ends, or has printed the dump.
absl::StatusOr<Printed> Run(std::vector<std::string> arguments, const Surroundings& where,
                            const Dump& dump = {}) {
  const std::string_view enough = dump.later_heading;
  if (!llvm::sys::fs::is_directory(where.directory)) {
    return FileError(where.directory, "no such directory");
  }
  Job job;
  RETURN_IF_ERROR(job.Open());
  arguments.insert(arguments.begin(), where.prefix.begin(), where.prefix.end());
  // clang names other files after its output, such as the notes of --coverage.
  if (!enough.empty()) arguments.insert(arguments.end(), {"-o", job.folder() + "/unfinished"});
  if (!dump.sample_profile.empty()) {
    const std::string path = job.folder() + "/samples";
    if (!(std::ofstream(path) << dump.sample_profile << std::flush))
      return FileError(path, llvm::sys::StrError());
    arguments.push_back("-fprofile-sample-use=" + path);
  }
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) return FileError("a pipe", llvm::sys::StrError());
  const absl::StatusOr<pid_t> child =
      job.Start(std::move(arguments), where.directory, Job::kNoFile, pipe[1]);
  close(pipe[1]);

  Printed printed;
  std::array<char, 1 << 16> buffer;
  while (child.ok() && !printed.succeeded) {
    const ssize_t size =
        llvm::sys::RetryAfterSignal(-1, read, pipe[0], buffer.data(), buffer.size());
    if (size <= 0) break;
    printed.text.append(buffer.data(), size);
    // A string constant could hold the same words, but not at the start of a line.
    const StringRef fresh = StringRef(printed.text).take_back(size + enough.size() + 3);
    printed.succeeded = !enough.empty() && (fresh.contains("\n" + std::string(enough)) ||
                                            fresh.contains("\n; " + std::string(enough)));
  }
  // Were the pipe closed first, clang would take that for a crash.
  if (printed.succeeded) kill(*child, SIGKILL);
  close(pipe[0]);
  RETURN_IF_ERROR(child.status());
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, *child, &status, 0);
  if (enough.empty()) printed.succeeded = status == 0;
  return printed;
}

absl::StatusOr<std::string> PrintModule(std::vector<std::string> arguments,
                                        const Surroundings& where, const Dump& dump) {
  arguments.insert(arguments.end(), kPrintModule.begin(), kPrintModule.end());
  arguments.insert(arguments.end(), {"-mllvm", "-filter-passes=" + std::string(dump.passes),
                                     "-mllvm", "-print-before=" + std::string(dump.later_pass)});
  ASSIGN_OR_RETURN(Printed printed, Run(std::move(arguments), where, dump));
  const size_t start = printed.text.find(dump.heading);
  if (!printed.succeeded || start == std::string::npos) {
    const StringRef said = StringRef(printed.text).take_front(start).take_front(2000).rtrim();
    return absl::InvalidArgumentError("the compile did not get as far as " +
                                      std::string(dump.goal) +
                                      (said.empty() ? "" : ":\n" + said.str()));
  }
  // Without the start of the second dump.
  printed.text.resize(printed.text.rfind('\n', printed.text.rfind(dump.later_heading)) + 1);
  return std::move(printed.text.erase(0, start));
}

// The files after the colon of a rule for Make, which clang writes as "a\ b\#$$.h" for "a b#$.h".
std::vector<std::string> ReadPrerequisites(StringRef rule) {
  std::vector<std::string> files(1);
  while (!rule.empty() && rule.front() != '\n') {
    if (rule.consume_front("\\\n") || rule.consume_front(" ")) {
      files.emplace_back();
      continue;
    }
    const bool is_escape =
        rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$");
    files.back() += rule[is_escape ? 1 : 0];
    rule = rule.drop_front(is_escape ? 2 : 1);
  }
  llvm::erase(files, "");
  return files;
}

}  // namespace

absl::StatusOr<ClangVersion> AskVersion(const std::string& compiler, const Surroundings& where) {
  ASSIGN_OR_RETURN(const Printed printed, Run({compiler, "--version"}, where));
  ClangVersion version;
  if (StringRef(printed.text).split("clang version ").second.consumeInteger(10, version.major) ||
      version.major < kOldestClang) {
    return FileError(compiler, "not clang 14 or later; configure the build with your clang");
  }
  version.text = StringRef(printed.text).split("InstalledDir:").first.str();
  return version;
}

absl::StatusOr<Dependencies> AskDependencies(std::vector<std::string> arguments,
                                             const Surroundings& where) {
  arguments.insert(arguments.end(), {"-M", "-MT", "dependencies", "-v", "-w", "-Qunused-arguments",
                                     "-ffile-compilation-dir=."});
  ASSIGN_OR_RETURN(const Printed printed, Run(std::move(arguments), where));
  Dependencies found;
  if (!printed.succeeded) return found;
  const auto [log, rule] = StringRef(printed.text).split("\ndependencies:");
  found.files = ReadPrerequisites(rule);
  for (StringRef line : llvm::split(log, '\n')) {
    found.options += line.split("\" -cc1 ").second;
    if (line.consume_front("Configuration file: ")) found.configuration_files.emplace_back(line);
  }
  return found;
}

absl::StatusOr<std::string> Instrument(std::vector<std::string> arguments,
                                       const Surroundings& where, const ClangVersion& version) {
  arguments.emplace_back("-fprofile-generate");
  if (version.major >= kFirstClangWithVTables) {
    arguments.insert(arguments.end(), {"-mllvm", "-enable-vtable-value-profiling"});
  }
  return PrintModule(std::move(arguments), where, kInstrumented);
}

absl::StatusOr<std::string> PrepareForSamples(std::vector<std::string> arguments,
                                              const Surroundings& where) {
  arguments.emplace_back("-fno-pseudo-probe-for-profiling");
  return PrintModule(std::move(arguments), where, kSampleLoader);
}

}  // namespace cxxremap::outline
