#include "remap/outline/make_outline.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/xxhash.h"
#include "remap/outline/clang.h"
#include "remap/outline/ir_module.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

namespace fs = llvm::sys::fs;

// Computes each value once, unless two threads ask at the same moment.
template <typename Value>
class Cache {
 public:
  template <typename Compute>
  Value Get(const std::string& key, Compute compute) {
    std::unique_lock lock(mutex_);
    if (const auto known = values_.find(key); known != values_.end()) return known->second;
    lock.unlock();
    Value value = compute();
    lock.lock();
    return values_.try_emplace(key, std::move(value)).first->second;
  }

 private:
  std::mutex mutex_;
  absl::flat_hash_map<std::string, Value> values_;
};

// Empty if it is no regular file: a #line directive may name anything.
std::string ReadFile(const std::string& path) {
  if (!fs::is_regular_file(path)) return "";
  const absl::StatusOr<Input> input = Input::Read(path);
  return input.ok() ? std::string(input->bytes()) : "";
}

// The files that options such as -fprofile-list= name, which the preprocessor may not open.
std::vector<std::string> OptionFiles(const CompileCommand& command,
                                     const std::vector<std::string>& arguments) {
  std::vector<std::string> files;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const auto [option, value] = llvm::StringRef(arguments[i]).rsplit('=');
    if (option.ends_with("list") || option.starts_with("-fmodule-file")) files.emplace_back(value);
    if (arguments[i - 1] == "-include-pch") files.push_back(arguments[i]);
    if (option != "-fprebuilt-module-path") continue;
    std::error_code error;
    for (fs::directory_iterator entry(command.Resolve(value.str()), error), end;
         !error && entry != end; entry.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(entry->path());
      if (name.ends_with(".pcm")) files.push_back((value + "/" + name).str());
    }
  }
  llvm::erase_if(files,
                 [&](const std::string& path) { return !fs::exists(command.Resolve(path)); });
  llvm::sort(files);
  return files;
}

// All that decides the code, with the source first and each path once.
std::vector<std::string> InputsOf(const CompileCommand& command,
                                  const std::vector<std::string>& arguments,
                                  const Dependencies& dependencies) {
  std::vector<std::string> inputs = {command.source};
  llvm::StringSet<> seen;
  for (const auto& paths : {OptionFiles(command, arguments), dependencies.files}) {
    for (const std::string& path : paths) {
      if (seen.insert(path).second &&
          !fs::equivalent(command.Resolve(path), command.Resolve(command.source))) {
        inputs.push_back(path);
      }
    }
  }
  return inputs;
}

class Outliner {
 public:
  // A unit from an outline of version 1 is compiled again, for the references that it lacks.
  explicit Outliner(const Outline& earlier) : earlier_(earlier) {
    for (const Unit& unit : earlier.units) {
      if (!unit.failed && unit.has_references) earlier_units_.emplace(unit.command, &unit);
    }
  }

  // Returns the earlier unit if that still holds. Otherwise fills in `unit`, and returns null.
  // `read` gets the files that the compiler reads.
  absl::StatusOr<const Unit*> Run(const CompileCommand& command, Builder& out, Unit& unit,
                                  std::vector<std::string>& read) {
    ASSIGN_OR_RETURN(const std::vector<std::string> arguments, EssentialArguments(command));
    const Surroundings where = {command.directory, EnvironmentPrefix(command)};
    const std::string& compiler = arguments.front();
    const bool is_path = compiler.find('/') != std::string::npos;
    ASSIGN_OR_RETURN(const ClangVersion version,
                     versions_.Get(llvm::join(where.prefix, "\n") +
                                       (is_path ? command.Resolve(compiler) : compiler),
                                   [&] { return AskVersion(compiler, where); }));
    // Only the preprocessor can tell that a new header now hides one that the last compile read.
    ASSIGN_OR_RETURN(const Dependencies dependencies, AskDependencies(arguments, where));
    const std::vector<std::string> inputs = InputsOf(command, arguments, dependencies);
    for (const auto& paths : {inputs, dependencies.configuration_files}) {
      for (const std::string& path : paths) read.push_back(command.Resolve(path));
    }
    const bool for_samples = ConcernsSamples(command, arguments);
    unit.command = llvm::xxh3_64bits(version.text + llvm::join(arguments, "\n") +
                                     dependencies.options + (for_samples ? "samples" : ""));
    // If the preprocessor failed, the compile will say why.
    const bool knows_inputs = !dependencies.files.empty();
    if (const Unit* same = knows_inputs ? FindEarlier(command, unit.command, inputs) : nullptr) {
      return same;
    }

    const auto read_source = [&](const std::string& path) {
      return ReadFile(command.Resolve(path));
    };
    if (for_samples) {
      ASSIGN_OR_RETURN(const std::string ir, PrepareForSamples(arguments, where));
      RETURN_IF_ERROR(ReadModule(ir, read_source, out, unit, Stage::kSampleLoader));
    }
    ASSIGN_OR_RETURN(const std::string ir, Instrument(arguments, where, version));
    RETURN_IF_ERROR(ReadModule(ir, read_source, out, unit));
    unit.clang_version = version.major;
    unit.profiles_vtables = llvm::any_of(arguments, [](llvm::StringRef word) {
      return word.contains("-enable-vtable-value-profiling") && !word.ends_with("=false");
    });
    for (const std::string& path : inputs) {
      const uint64_t digest = DigestOf(command.Resolve(path));
      const bool is_sure = !ChangedDuringRun(command.Resolve(path));
      unit.inputs.push_back(out.Add(File{out.Add(path), is_sure ? digest : kUnsure}));
    }
    return nullptr;
  }

 private:
  static constexpr uint64_t kUnsure = 0;

  const Unit* FindEarlier(const CompileCommand& command, uint64_t digest,
                          const std::vector<std::string>& inputs) {
    const auto is_same = [&](Id id, const std::string& path) {
      const File& file = earlier_.files[id];
      return earlier_.strings[file.path] == path && file.digest != kUnsure &&
             file.digest == DigestOf(command.Resolve(path));
    };
    for (const auto& [_, unit] : llvm::make_range(earlier_units_.equal_range(digest))) {
      if (std::equal(unit->inputs.begin(), unit->inputs.end(), inputs.begin(), inputs.end(),
                     is_same)) {
        return unit;
      }
    }
    return nullptr;
  }

  uint64_t DigestOf(const std::string& path) {
    return digests_.Get(path, [&] {
      return fs::is_regular_file(path) ? llvm::xxh3_64bits(ReadFile(path)) : kUnsure;
    });
  }

  // If so, the compiler may have seen other bytes. This asks when the inode changed, since `mv` and
  // `rsync -t` bring in a file whose time of modification is old.
  bool ChangedDuringRun(const std::string& path) const {
    for (const int links : {0, AT_SYMLINK_NOFOLLOW}) {
      struct stat status = {};
      if (fstatat(AT_FDCWD, path.c_str(), &status, links) != 0) return true;
      const auto changed = llvm::sys::toTimePoint(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
      if (changed > start_ && changed <= std::chrono::system_clock::now()) return true;
    }
    return false;
  }

  const Outline& earlier_;
  std::multimap<uint64_t, const Unit*> earlier_units_;
  const std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  Cache<absl::StatusOr<ClangVersion>> versions_;
  Cache<uint64_t> digests_;
};

}  // namespace

Progress OutlineCommands(const std::vector<CompileCommand>& commands, const Outline& earlier,
                         unsigned jobs, Observer observer, Builder& out) {
  Outliner outliner(earlier);
  std::mutex mutex;
  Progress progress;
  std::vector<Unit> reused;
  const auto run = [&](const CompileCommand& command) {
    Builder builder;
    Unit unit;
    unit.source = builder.Add(command.source);
    std::vector<std::string> read;
    const absl::StatusOr<const Unit*> same = outliner.Run(command, builder, unit, read);
    const Outline module = std::move(builder).Finish();
    unit.failed = !same.ok();
    if (unit.failed) unit.functions.clear();

    const std::lock_guard lock(mutex);
    if (same.ok() && *same != nullptr) {
      reused.push_back(**same);
      ++progress.reused;
    } else {
      out.Import(module, {unit});
      ++(unit.failed ? progress.failed : progress.compiled);
    }
    observer(command, read, same.status(), progress);
  };
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (const CompileCommand& command : commands) pool.async([&] { run(command); });
  pool.wait();
  out.Import(earlier, reused);
  return progress;
}

}  // namespace cxxremap::outline
