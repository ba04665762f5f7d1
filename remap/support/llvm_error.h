// Turns LLVM's errors into ours: "FILE: cause".

#ifndef REMAP_SUPPORT_LLVM_ERROR_H_
#define REMAP_SUPPORT_LLVM_ERROR_H_

#include <string_view>
#include <utility>

#include "llvm/Support/Error.h"
#include "remap/support/status.h"

namespace cxxremap {

inline absl::Status FromLlvm(llvm::Error error, std::string_view file) {
  return error ? FileError(file, llvm::toString(std::move(error))) : absl::OkStatus();
}

template <typename T>
absl::StatusOr<T> FromLlvm(llvm::Expected<T> value, std::string_view file) {
  if (!value) return FromLlvm(value.takeError(), file);
  return std::move(*value);
}

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_LLVM_ERROR_H_
