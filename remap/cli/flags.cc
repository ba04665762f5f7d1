#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "remap/cli/commands.h"
#include "remap/cli/console.h"
#include "remap/cli/inputs.h"
#include "remap/formats/instr/version.h"
#include "remap/job/build_report.h"
#include "remap/outline/outline_file.h"
#include "remap/plugin/usable_profile.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

constexpr Option kCompiler = {"compiler", "CXX", "The clang to use; by default $CXX, or clang++"};
constexpr Option kRecord = {"record", "", "Instrument, and leave an outline in each object"};
constexpr Option kSamples = {"samples", "",
                             "With --record: do not instrument, since the build is to be sampled"};
constexpr Option kFrom = {"from", "OUTLINE",
                          "Repair what has changed since the build of this outline",
                          Option::kRepeated};
constexpr Option kRelative = {"relative", "",
                              "Keep relative paths, for a compiler that runs in this folder"};

constexpr char kUseSamples[] = "-fprofile-sample-use=";

// Beside each plugin.
constexpr char kEngine[] = "libcxxremap-plugin-engine.so";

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
  if (!profile.indexed) return kUseSamples;
  const unsigned readable = instr::NewestVersionFor(clang);
  if (profile.indexed->version() > readable) {
    return FileError(path,
                     absl::StrFormat("clang %d cannot read version %d; rewrite it with `cxxremap "
                                     "convert PROFILE --profile-version %d -o OUT`",
                                     clang, profile.indexed->version(), readable));
  }
  return "-fprofile-use=";
}

// One compile sees too little to tell whether the outline and the profile are of the same build.
absl::Status CheckOutline(const std::string& path, const std::string& profile_path) {
  ASSIGN_OR_RETURN(const Input input, ReadInput(path));
  if (!outline::IsOutline(input.bytes())) {
    return FileError(path,
                     "not an outline; make one from the build that was profiled, with "
                     "`cxxremap outline BINARY -o OUT`");
  }
  ASSIGN_OR_RETURN(const Input profile, ReadInput(profile_path));
  ASSIGN_OR_RETURN(std::vector<std::string> warnings, CheckOutlineFits(profile, input));
  if (!outline::CanBeReadInPart(input)) {
    warnings.push_back(path +
                       ": each compile must read all of an outline of this version; rewrite it "
                       "with `cxxremap outline OLD -o NEW`");
  }
  for (const std::string& warning : warnings) Say("warning: " + warning + "\n");
  return absl::OkStatus();
}

// What a build is to be compiled with.
struct Request {
  bool records = false;
  bool is_to_be_sampled = false;
  std::optional<std::string> profile;
  std::optional<std::string> outline;
  std::vector<std::string> rules;
  std::string compiler;
  bool keeps_relative_paths = false;
};

absl::StatusOr<Request> ParseRequest(const Arguments& arguments) {
  Request request;
  request.records = arguments.Has(kRecord);
  request.is_to_be_sampled = arguments.Has(kSamples);
  if (!arguments.operands().empty()) request.profile = arguments.operands().front();
  request.outline = arguments.Value(kFrom);
  request.rules = arguments.Values(kRulesOption);
  request.keeps_relative_paths = arguments.Has(kRelative);
  const char* const cxx = std::getenv("CXX");
  request.compiler =
      arguments.Value(kCompiler).value_or(cxx != nullptr && *cxx != '\0' ? cxx : "clang++");

  const bool repairs = request.outline || !request.rules.empty();
  if (request.is_to_be_sampled && !request.records) {
    return arguments.UsageError("--samples needs --record");
  }
  if (request.records && !request.is_to_be_sampled && (request.profile || repairs)) {
    return arguments.UsageError(
        "--record takes no PROFILE, --from or -r, unless --samples is given");
  }
  if (!request.profile && (repairs || !request.records)) {
    return arguments.UsageError("too few arguments: flags needs --record or a PROFILE");
  }
  if (!request.records && !repairs) {
    return arguments.UsageError("flags needs -r RULES or --from OUTLINE");
  }
  if (arguments.Values(kFrom).size() > 1) {
    return arguments.UsageError("--from takes one outline; `cxxremap outline` joins several");
  }
  if (request.profile == "-" || request.outline == "-" || llvm::is_contained(request.rules, "-")) {
    return arguments.UsageError("every compile reads these files, so none can be standard input");
  }
  if (request.compiler.empty()) return arguments.UsageError("--compiler needs a program");
  return request;
}

// A response file and a shell read this alike. sccache reads neither quotes nor backslashes, but on
// seeing a quote it leaves the file to clang.
std::string Quote(const std::string& word) {
  if (word.find_first_of(" \t\r\n\"'\\`$&;|<>()*?[]{}!#") == std::string::npos) return word;
  std::string quoted = "\"";
  for (const char c : word) {
    if (llvm::StringRef("\"\\`$").contains(c)) quoted += '\\';
    quoted += c;
  }
  return quoted + "\"";
}

// The text of a response file, with one option on each line.
class ResponseFile {
 public:
  explicit ResponseFile(bool keeps_relative_paths) : keeps_relative_paths_(keeps_relative_paths) {}

  void Add(const std::string& option) { text_ += Quote(option) + "\n"; }

  // sccache does not cache a compile with "-Xclang OPTION" unless it knows the option.
  void AddForFrontEnd(const std::string& option) { Add("-Xclang=" + option); }

  // -Xclang keeps it from the assembler and the linker, which would not know it.
  void AddForLlvm(const std::string& option) {
    text_ += "-Xclang -mllvm -Xclang " + Quote(option) + "\n";
  }

  // ccache and sccache take this for an option, but clang passes over the word after -Xanalyzer
  // unless it is analysing.
  void AddForCaches(const std::string& option) { text_ += "-Xanalyzer " + Quote(option) + "\n"; }

  // Notes that each compile reads the file, and returns the path for it to use. That is absolute
  // unless the user asks, since a build may run the compiler in any folder.
  std::string AddInput(const std::string& path) {
    llvm::SmallString<128> absolute(path);
    const bool stays = keeps_relative_paths_ || llvm::sys::fs::make_absolute(absolute);
    return inputs_.emplace_back(stays ? path : std::string(absolute));
  }

  std::string Finish() && {
    for (const std::string& path : inputs_) {
      AddForFrontEnd("-fdepfile-entry=" + path);     // For Make and Ninja.
      AddForCaches("-fsanitize-blacklist=" + path);  // They hash what is in such a file.
    }
    // A link or an assembly uses few of these, and -Werror would refuse the others.
    return "--start-no-unused-arguments\n" + text_ + "--end-no-unused-arguments\n";
  }

 private:
  const bool keeps_relative_paths_;
  std::string text_;
  std::vector<std::string> inputs_;
};

absl::StatusOr<Answer> Run(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Request request, ParseRequest(arguments));
  RETURN_IF_ERROR(LoadRules(arguments).status());
  if (request.outline) RETURN_IF_ERROR(CheckOutline(*request.outline, *request.profile));
  ASSIGN_OR_RETURN(const unsigned version, ClangVersion(request.compiler));

  ResponseFile flags(request.keeps_relative_paths);
  bool concerns_samples = request.is_to_be_sampled;
  if (request.profile) {
    ASSIGN_OR_RETURN(const std::string use, ProfileFlag(*request.profile, version));
    if (request.is_to_be_sampled && use != kUseSamples)
      return FileError(*request.profile, "not a sample profile, which --samples needs");
    concerns_samples = use == kUseSamples;
    flags.Add(use + flags.AddInput(*request.profile));
  } else if (concerns_samples) {
    flags.Add("-fdebug-info-for-profiling");  // A compile that uses samples needs no such flag.
  } else {
    flags.Add("-fprofile-generate");
    // Otherwise ccache hashes the working folder, which GCC writes into the object but clang does
    // not.
    flags.AddForCaches("-fprofile-dir=/");
  }
  ASSIGN_OR_RETURN(const std::string plugin, FindPlugin(request.compiler, version));
  flags.Add("-fplugin=" + flags.AddInput(plugin));  // This loads it in time for its options.
  flags.Add("-fpass-plugin=" + plugin);
  flags.AddInput(fs::path(plugin).replace_filename(kEngine));

  for (const std::string& file : request.rules) {
    flags.AddForLlvm("-cxxremap-rules=" + flags.AddInput(file));
  }
  if (request.records)
    flags.AddForLlvm(concerns_samples ? "-cxxremap-record-for-samples" : "-cxxremap-record");
  if (request.outline) {
    flags.AddForLlvm("-cxxremap-outline=" + flags.AddInput(*request.outline));
    if (!concerns_samples) flags.AddForLlvm("-no-pgo-warn-mismatch");
  }
  if ((request.records || request.outline) && !concerns_samples) {
    // A format for remarks makes clang keep source locations in the IR, with no debug info in the
    // object. Unlike -Rpass, it leaves the user's own choice of remarks alone.
    flags.AddForFrontEnd("-opt-record-format");
    flags.AddForFrontEnd("yaml");
  }
  RETURN_IF_ERROR(
      WriteText(arguments.Value(kOutputOption).value_or("-"), std::move(flags).Finish()));
  return Answer::kYes;
}

}  // namespace

Command FlagsCommand() {
  return {"flags",
          "[--record [--samples]] [PROFILE [--from OUTLINE] [-r RULES]...] [OPTION]...",
          "Print clang's flags to record a build, or to repair a profile in each compile",
          "app.profdata --from app.outline --compiler clang++-19 > pgo.rsp",
          0,
          1,
          {kRecord, kSamples, kFrom, kRulesOption, kCompiler, kRelative, kOutputOption},
          Run};
}

}  // namespace cxxremap
