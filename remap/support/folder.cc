#include "remap/support/folder.h"

#include <algorithm>
#include <csignal>
#include <deque>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

absl::Status CannotWrite(const fs::path& path, std::error_code error) {
  return error ? FileError(path.string(), "cannot write: " + error.message()) : absl::OkStatus();
}

// Writes each new file beside the old one, and only then puts them in place.
class Update {
 public:
  absl::Status Prepare(const fs::path& given, const std::optional<std::string>& bytes) {
    if (bytes) RETURN_IF_ERROR(MakeFolder(given.parent_path()));
    const fs::path path = bytes ? fs::path(FollowLinks(given)) : given;
    if (bytes && !written_.insert(RealPath(path)).second) {
      return FileError(given.string(), "cannot write: a link leads to another file of the output");
    }
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::is_directory(old)) {
      return CannotWrite(path, std::make_error_code(std::errc::is_a_directory));
    }
    if (fs::is_other(old)) return FileError(path.string(), "cannot write: not a regular file");
    Change& change = changes_.emplace_back(Change{path, {}, {}});
    if (fs::exists(old)) {
      RETURN_IF_ERROR(CannotWrite(
          path, llvm::sys::fs::access(path.string(), llvm::sys::fs::AccessMode::Write)));
    }
    if (fs::exists(fs::symlink_status(path, error))) change.old_file = TemporaryBeside(path);
    if (!bytes) return absl::OkStatus();

    change.new_file = TemporaryBeside(path);
    llvm::raw_fd_ostream out(change.new_file.string(), error, llvm::sys::fs::CD_CreateNew);
    RETURN_IF_ERROR(CannotWrite(path, error));
    made_.push_back(change.new_file);
    out << *bytes;
    out.close();
    if (fs::exists(old)) fs::permissions(change.new_file, old.permissions(), error);
    error = out.error();
    out.clear_error();
    return CannotWrite(path, error);
  }

  absl::Status Commit() {
    for (const auto& [path, new_file, old_file] : changes_) {
      if (!new_file.empty() && HaveSameBytes(new_file, path)) continue;
      if (!old_file.empty()) RETURN_IF_ERROR(CannotWrite(path, Move(path, old_file)));
      if (!new_file.empty()) RETURN_IF_ERROR(CannotWrite(path, Move(new_file, path)));
    }
    std::error_code ignored;
    for (const Change& change : changes_) {
      fs::remove(change.old_file, ignored);
      fs::remove(change.new_file, ignored);
    }
    return absl::OkStatus();
  }

  void Undo() {
    std::error_code ignored;
    for (const auto& [from, to] : llvm::reverse(moves_)) fs::rename(to, from, ignored);
    for (const fs::path& path : llvm::reverse(made_)) fs::remove(path, ignored);
  }

 private:
  struct Change {
    fs::path path;
    fs::path new_file;  // Both are temporary, and empty if there is no such file.
    fs::path old_file;
  };

  static fs::path TemporaryBeside(const fs::path& path) {
    llvm::SmallString<32> name;
    llvm::sys::fs::createUniquePath(".cxxremap-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
    return path.parent_path() / name.c_str();
  }

  absl::Status MakeFolder(const fs::path& folder) {
    std::error_code error;
    if (folder.empty() || fs::is_directory(folder, error)) return absl::OkStatus();
    RETURN_IF_ERROR(MakeFolder(folder.parent_path()));
    if (fs::create_directory(folder, error)) made_.push_back(folder);
    if (error == std::errc::file_exists) error = std::make_error_code(std::errc::not_a_directory);
    return CannotWrite(folder, error);
  }

  std::error_code Move(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (!error) moves_.emplace_back(from, to);
    return error;
  }

  std::vector<Change> changes_;
  std::set<std::string> written_;
  std::vector<fs::path> made_;
  std::vector<std::pair<fs::path, fs::path>> moves_;
};

}  // namespace

std::string RealPath(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path real = fs::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

absl::StatusOr<std::vector<fs::path>> ListFolder(
    const fs::path& folder, Hidden hidden, absl::FunctionRef<bool(const fs::path&)> is_wanted) {
  std::set<std::string> seen;
  for (fs::path above = RealPath(folder); above.has_relative_path();) {
    seen.insert(above = above.parent_path());
  }
  // Links wait at the back, so that a folder is known by its own path if it has one here.
  std::deque<fs::path> pending = {""};
  std::vector<fs::path> files;
  while (!pending.empty()) {
    const fs::path below = std::move(pending.front());
    pending.pop_front();
    if (!seen.insert(RealPath(folder / below)).second) continue;
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder / below, error), end; !error && entry != end;
         entry.increment(error)) {
      entries.push_back(*entry);
    }
    if (error) {
      return FileError(folder.string(), "cannot list all of the folder: " + error.message());
    }
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      if (hidden == Hidden::kSkipped && name.native().front() == '.') continue;
      if (!entry.is_directory(error)) {  // Also a broken link, of which reading it will tell.
        if (is_wanted(name)) files.push_back(below / name);
      } else if (entry.is_symlink(error)) {
        pending.push_back(below / name);
      } else {
        pending.push_front(below / name);
      }
    }
  }
  std::sort(files.begin(), files.end());
  llvm::erase_if(
      files, [&](const fs::path& file) { return !seen.insert(RealPath(folder / file)).second; });
  return files;
}

absl::Status UpdateFolder(const std::string& folder, const FolderContents& files) {
  if (folder.empty()) return absl::InvalidArgumentError("the name of the output is empty");
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file size is an error like a full disk.
  sigset_t all;
  sigset_t blocked_before;
  sigfillset(&all);
  sigdelset(&all, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &all, &blocked_before);

  Update update;
  absl::Status status;
  for (const auto& [name, bytes] : files) {
    if (status.ok()) status = update.Prepare(fs::path(folder) / name, bytes);
  }
  if (status.ok()) status = update.Commit();
  if (!status.ok()) update.Undo();

  pthread_sigmask(SIG_SETMASK, &blocked_before, nullptr);
  return status;
}

}  // namespace cxxremap
