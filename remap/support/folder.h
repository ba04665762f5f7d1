// Reads and writes folders of files.

#ifndef REMAP_SUPPORT_FOLDER_H_
#define REMAP_SUPPORT_FOLDER_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace cxxremap {

// The absolute path without links, "." or "..". The file need not exist.
std::string RealPath(const std::filesystem::path& path);

// Whether names that start with a dot are listed.
enum class Hidden : uint8_t { kSkipped, kListed };

// The wanted files at any depth, as sorted paths from the folder. Links are followed, except back
// to the folder or above it. A file that several paths lead to is listed once.
absl::StatusOr<std::vector<std::filesystem::path>> ListFolder(
    const std::filesystem::path& folder, Hidden hidden,
    absl::FunctionRef<bool(const std::filesystem::path&)> is_wanted);

// The new bytes of each file, by its path below a folder. A file whose value is nullopt is to be
// removed.
using FolderContents = std::map<std::string, std::optional<std::string>>;

// Changes all of these files or, on failure, none. The folder is made if need be, and what else it
// holds stays, so it may be a build's. A file keeps its permissions, and a symbolic link stays
// one. Signals wait until it is done.
absl::Status UpdateFolder(const std::string& folder, const FolderContents& files);

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_FOLDER_H_
