// GCC writes one file of each kind for every object, so a profile or a build is a folder.

#ifndef REMAP_FORMATS_GCDA_OBJECT_FILES_H_
#define REMAP_FORMATS_GCDA_OBJECT_FILES_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "remap/support/input.h"

namespace cxxremap::gcov {

inline constexpr std::string_view kCountsExtension = ".gcda";
inline constexpr std::string_view kNotesExtension = ".gcno";

// Where one such file is.
struct ObjectPath {
  std::string file;    // As it was opened.
  std::string object;  // Below the folder that was given, and without the extension.

  // The absolute path of `file`, without the extension.
  std::string Absolute() const;
};

// Visits the files with this extension at any depth of a folder, by name. Any other input is
// visited itself.
absl::Status ForEachObjectFile(
    const Input& input, std::string_view extension,
    absl::FunctionRef<absl::Status(const Input&, const ObjectPath&)> visit);

// Under -fprofile-use=DIR an object's whole path is one file name: "/b/../a" is "#b#^#a".
std::string Flattened(std::string_view path);
std::string Unflattened(std::string_view path);
inline bool IsFlattened(std::string_view path) { return path.find('#') != path.npos; }

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_OBJECT_FILES_H_
