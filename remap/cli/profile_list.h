#ifndef REMAP_CLI_PROFILE_LIST_H_
#define REMAP_CLI_PROFILE_LIST_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace cxxremap {

// Profiles and their weights, as `llvm-profdata merge` takes them.
struct ProfileList {
  void Add(std::string_view path, uint64_t weight);

  // Returns false unless this is "WEIGHT,PATH".
  bool AddWeighted(std::string_view entry);

  // A file with "[WEIGHT,]PATH" on each line that is not blank or a comment.
  absl::Status AddFile(const std::string& path);

  std::vector<std::string> paths;
  std::vector<uint64_t> weights;
};

}  // namespace cxxremap

#endif  // REMAP_CLI_PROFILE_LIST_H_
