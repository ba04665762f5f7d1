// Runs the user's own clang. Only that one knows which hashes it will look for.

#ifndef REMAP_OUTLINE_CLANG_H_
#define REMAP_OUTLINE_CLANG_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace cxxremap::outline {

struct ClangVersion {
  unsigned major = 0;
  std::string text;  // The release and the target.
};

absl::StatusOr<ClangVersion> AskVersion(const std::string& compiler, const std::string& directory);

struct Instrumented {
  std::string ir;                    // The module as text, with line tables.
  std::vector<std::string> headers;  // All that it included, some more than once.
};

// Compiles as far as instrumentation, and writes no file. `arguments` are EssentialArguments(). An
// error has what the compiler said.
absl::StatusOr<Instrumented> Instrument(std::vector<std::string> arguments,
                                        const std::string& directory, const ClangVersion& version);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_CLANG_H_
