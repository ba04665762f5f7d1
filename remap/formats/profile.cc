#include "remap/formats/profile.h"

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

}  // namespace cxxremap
