#include "remap/outline/make_outline.h"

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/xxhash.h"
#include "remap/outline/clang.h"
#include "remap/outline/ir_module.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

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
  if (!llvm::sys::fs::is_regular_file(path)) return "";
  const absl::StatusOr<Input> input = Input::Read(path);
  return input.ok() ? std::string(input->bytes()) : "";
}

// The files that options such as -fprofile-list= name.
std::vector<std::string> OptionFiles(const std::vector<std::string>& arguments) {
  std::vector<std::string> files;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const auto [option, value] = llvm::StringRef(arguments[i]).rsplit('=');
    if (option.ends_with("list") || option.starts_with("-fmodule-file")) files.emplace_back(value);
    if (arguments[i - 1] == "-include-pch") files.push_back(arguments[i]);
  }
  return files;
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
  absl::StatusOr<const Unit*> Run(const CompileCommand& command, Builder& out, Unit& unit) {
    ASSIGN_OR_RETURN(const std::vector<std::string> arguments, EssentialArguments(command));
    const std::string& compiler = arguments.front();
    const bool is_path = compiler.find('/') != std::string::npos;
    ASSIGN_OR_RETURN(const ClangVersion version,
                     versions_.Get(is_path ? command.Resolve(compiler) : compiler,
                                   [&] { return AskVersion(compiler, command.directory); }));
    unit.command = llvm::xxh3_64bits(version.text + llvm::join(arguments, "\n"));
    if (const Unit* same = FindEarlier(command, unit.command)) return same;

    ASSIGN_OR_RETURN(const Instrumented module, Instrument(arguments, command.directory, version));
    const auto read_source = [&](const std::string& path) {
      return ReadFile(command.Resolve(path));
    };
    RETURN_IF_ERROR(ReadModule(module.ir, read_source, out, unit));
    unit.clang_version = version.major;
    unit.profiles_vtables = llvm::any_of(arguments, [](llvm::StringRef word) {
      return word.contains("-enable-vtable-value-profiling") && !word.ends_with("=false");
    });
    llvm::SetVector<Id> inputs;
    for (const auto& paths : {{command.source}, OptionFiles(arguments), module.headers}) {
      for (const std::string& path : paths) {
        inputs.insert(out.Add(File{out.Add(path), DigestOf(command.Resolve(path))}));
      }
    }
    unit.inputs.assign(inputs.begin(), inputs.end());
    return nullptr;
  }

 private:
  static constexpr uint64_t kUnsure = 0;

  const Unit* FindEarlier(const CompileCommand& command, uint64_t digest) {
    const auto unchanged = [&](Id id) {
      const File& file = earlier_.files[id];
      return file.digest != kUnsure &&
             file.digest == DigestOf(command.Resolve(earlier_.strings[file.path]));
    };
    for (const auto& [_, unit] : llvm::make_range(earlier_units_.equal_range(digest))) {
      if (llvm::all_of(unit->inputs, unchanged)) return unit;
    }
    return nullptr;
  }

  // If a file was saved during this run, the compiler may have seen other bytes.
  uint64_t DigestOf(const std::string& path) {
    return digests_.Get(path, [&] {
      const uint64_t digest = llvm::xxh3_64bits(ReadFile(path));
      llvm::sys::fs::file_status status;
      if (llvm::sys::fs::status(path, status)) return digest;
      const auto saved = status.getLastModificationTime();
      return saved > start_ && saved <= std::chrono::system_clock::now() ? kUnsure : digest;
    });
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
    const absl::StatusOr<const Unit*> same = outliner.Run(command, builder, unit);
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
    observer(command, same.status(), progress);
  };
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (const CompileCommand& command : commands) pool.async([&] { run(command); });
  pool.wait();
  out.Import(earlier, reused);
  return progress;
}

}  // namespace cxxremap::outline
