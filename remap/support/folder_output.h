#ifndef REMAP_SUPPORT_FOLDER_OUTPUT_H_
#define REMAP_SUPPORT_FOLDER_OUTPUT_H_

#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"

namespace cxxremap {

// The bytes of each file, by its path below a folder. One without any is to be removed.
using FolderContents = std::map<std::string, std::optional<std::string>>;

// Changes all of these files or, on failure, none. The folder is made if need be, and what else it
// holds stays, so it may be a build's. Signals wait until it is done.
absl::Status UpdateFolder(const std::string& folder, const FolderContents& files);

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_FOLDER_OUTPUT_H_
