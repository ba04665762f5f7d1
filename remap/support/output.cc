#include "remap/support/output.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <system_error>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/signals.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = llvm::sys::fs;

using Writer = absl::FunctionRef<absl::Status(llvm::raw_pwrite_stream&)>;

constexpr size_t kBufferSize = size_t{1} << 18;

absl::Status CannotWrite(const std::string& path, std::error_code error) {
  if (!error) return absl::OkStatus();
  return FileError(path == "-" ? "<stdout>" : path, "cannot write: " + error.message());
}

// Also true of /dev/stdout, which must be appended to even if it leads to a file.
bool IsStandardOutput(const std::string& path) {
  fs::file_status file;
  fs::file_status out;
  return path == "-" ||
         (!fs::status(path, file) && !fs::status(STDOUT_FILENO, out) && fs::equivalent(file, out));
}

bool CanReplace(const std::string& path) {
  const fs::file_type type = fs::get_file_type(path);
  return !IsStandardOutput(path) &&
         (type == fs::file_type::regular_file || type == fs::file_type::file_not_found);
}

// A stream that is destroyed with an error still in it aborts the program.
absl::Status TakeError(const std::string& path, llvm::raw_fd_ostream& out) {
  const std::error_code error = out.error();
  out.clear_error();
  return CannotWrite(path, error);
}

absl::Status Fill(const std::string& path, llvm::raw_fd_ostream& out, Writer write) {
  out.SetBufferSize(kBufferSize);
  absl::Status status = write(out);
  out.flush();
  status.Update(TakeError(path, out));
  return status;
}

absl::Status WriteInPlace(const std::string& path, Writer write) {
  std::error_code error;
  llvm::raw_fd_ostream out(IsStandardOutput(path) ? "-" : path, error);
  RETURN_IF_ERROR(CannotWrite(path, error));
  return Fill(path, out, write);
}

absl::Status CreateFile(const std::string& file, const std::string& path, Writer write) {
  std::error_code error;
  llvm::raw_fd_ostream out(file, error, fs::CD_CreateNew);
  RETURN_IF_ERROR(CannotWrite(path, error));
  absl::Status status = Fill(path, out, write);
  out.close();  // A network file system may report a full disk only now.
  status.Update(TakeError(path, out));
  return status;
}

// LLVM's TempFile would do this, but it garbles a folder whose name holds a percent sign.
absl::Status Replace(const std::string& path, Writer write) {
  const std::filesystem::path target = FollowLinks(path);
  const llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(path);
  if (permissions) RETURN_IF_ERROR(CannotWrite(path, fs::access(path, fs::AccessMode::Write)));

  llvm::SmallString<32> name;
  fs::createUniquePath(".cxxremap-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  const std::string temporary = target.parent_path() / name.c_str();
  RemoveOnSignal(temporary);
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file size is an error like a full disk.
  const llvm::FileRemover remover(temporary);
  RETURN_IF_ERROR(CreateFile(temporary, path, write));
  if (HaveSameBytes(temporary, path)) return absl::OkStatus();
  // Some file systems have no permissions to keep.
  if (permissions) static_cast<void>(fs::setPermissions(temporary, *permissions));
  return CannotWrite(path, fs::rename(temporary, target.string()));
}

// Of a folder, only GCC's files are read.
bool IsReadFromFolder(const std::filesystem::path& file, const std::string& folder) {
  if (file.extension() != ".gcda" && file.extension() != ".gcno") return false;
  std::error_code missing;
  for (auto up = std::filesystem::canonical(file, missing); up.has_relative_path();) {
    up = up.parent_path();
    if (fs::equivalent(up.string(), folder)) return true;
  }
  return false;
}

}  // namespace

absl::Status WriteOutput(const std::string& path, Writer write) {
  if (CanReplace(path)) return Replace(path, write);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream buffer(bytes);
  RETURN_IF_ERROR(write(buffer));
  return WriteText(path, bytes.str());
}

absl::Status StreamOutput(const std::string& path,
                          absl::FunctionRef<void(llvm::raw_ostream&)> write) {
  const auto always_succeed = [&](llvm::raw_pwrite_stream& out) {
    write(out);
    return absl::OkStatus();
  };
  return CanReplace(path) ? Replace(path, always_succeed) : WriteInPlace(path, always_succeed);
}

bool HaveSameBytes(const std::string& first, const std::string& second) {
  const auto map = [](const std::string& path) {
    return llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  };
  const auto one = map(first);
  const auto other = map(second);
  return one && other && (*one)->getBuffer() == (*other)->getBuffer();
}

std::string FollowLinks(std::filesystem::path path) {
  constexpr int kMostLinks = 40;  // Links may form a loop.
  std::error_code not_a_link;
  for (int links = 0; links < kMostLinks; ++links) {
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

bool WouldReplace(const std::string& output, const std::string& input) {
  if (IsReadFromFolder(output, input)) return true;
  fs::file_status written;
  fs::file_status read;
  return output != "-" && !fs::status(output, written) && fs::is_regular_file(written) &&
         !(input == "-" ? fs::status(STDIN_FILENO, read) : fs::status(input, read)) &&
         fs::equivalent(written, read);
}

absl::Status WriteText(const std::string& path, std::string_view text) {
  return StreamOutput(path, [&](llvm::raw_ostream& out) { out << text; });
}

}  // namespace cxxremap
