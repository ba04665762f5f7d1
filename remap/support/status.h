// Errors travel as absl::Status, whose message is what the user reads after "error: ".

#ifndef REMAP_SUPPORT_STATUS_H_
#define REMAP_SUPPORT_STATUS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace cxxremap {

// "FILE: cause".
inline absl::Status FileError(std::string_view file, std::string_view cause) {
  return absl::InvalidArgumentError(std::string(file).append(": ").append(cause));
}

// "FILE:LINE: cause".
inline absl::Status LineError(std::string_view file, size_t line, std::string_view cause) {
  return FileError(std::string(file) + ":" + std::to_string(line), cause);
}

}  // namespace cxxremap

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define CXXREMAP_PASTE_TOKENS(a, b) a##b
#define CXXREMAP_PASTE(a, b) CXXREMAP_PASTE_TOKENS(a, b)

// ASSIGN_OR_RETURN(auto value, FunctionThatReturnsStatusOr());
#define ASSIGN_OR_RETURN(target, expression)                                                      \
  auto CXXREMAP_PASTE(result_, __LINE__) = (expression);                                          \
  if (!CXXREMAP_PASTE(result_, __LINE__).ok()) return CXXREMAP_PASTE(result_, __LINE__).status(); \
  target = *std::move(CXXREMAP_PASTE(result_, __LINE__))  // NOLINT(bugprone-macro-parentheses)

#endif  // REMAP_SUPPORT_STATUS_H_
