#include "remap/formats/gcda/object_files.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/strings/str_replace.h"
#include "remap/support/status.h"

namespace cxxremap::gcov {

namespace fs = std::filesystem;

std::string ObjectPath::Absolute() const {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(file, ignored), ignored).replace_extension();
}

absl::Status ForEachObjectFile(
    const Input& input, std::string_view extension,
    absl::FunctionRef<absl::Status(const Input&, const ObjectPath&)> visit) {
  const fs::path root = input.name();
  if (!input.is_folder()) return visit(input, {root, root.stem()});

  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == extension) paths.push_back(entry->path());
  }
  if (error) return FileError(input.name(), "cannot list all of the folder: " + error.message());
  std::sort(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    ASSIGN_OR_RETURN(const Input file, Input::Read(path));
    RETURN_IF_ERROR(visit(file, {path, path.lexically_relative(root).replace_extension()}));
  }
  return absl::OkStatus();
}

std::string Flattened(std::string_view path) {
  return absl::StrReplaceAll(std::string(path), {{"../", "^#"}, {"/", "#"}});
}

std::string Unflattened(std::string_view path) {
  return absl::StrReplaceAll(std::string(path), {{"^#", "../"}, {"#", "/"}});
}

}  // namespace cxxremap::gcov
