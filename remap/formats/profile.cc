#include "remap/formats/profile.h"

#include <set>
#include <utility>

#include "absl/status/statusor.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/raw_ostream.h"

namespace cxxremap {

absl::StatusOr<std::string> Profile::Encode(const WriteOptions& options) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  if (absl::Status status = Write(options, out); !status.ok()) return status;
  return std::string(bytes);
}

void Profile::KeepAliases(const std::vector<Alias>& added, std::vector<Alias>& own) {
  std::set<std::pair<std::string_view, std::string_view>> known;
  for (const auto& [name, alias] : own) known.emplace(name, alias);
  for (const auto& [name, alias] : added) {
    if (known.emplace(name, alias).second) own.push_back({Keep(name), Keep(alias)});
  }
}

}  // namespace cxxremap
