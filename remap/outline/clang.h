// Runs the user's own clang. Only that one knows which hashes it will look for.

#ifndef REMAP_OUTLINE_CLANG_H_
#define REMAP_OUTLINE_CLANG_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace cxxremap::outline {

// Where a command runs.
struct Surroundings {
  std::string directory;
  std::vector<std::string> prefix;  // EnvironmentPrefix().
};

struct ClangVersion {
  unsigned major = 0;
  std::string text;  // The release and the target.
};

absl::StatusOr<ClangVersion> AskVersion(const std::string& compiler, const Surroundings& where);

// What a compile would go by, were it run now.
struct Dependencies {
  std::string options;  // The front end's, with all that configuration files and variables add.
  std::vector<std::string> files;  // The source, and all that it includes, embeds or tests for.
  std::vector<std::string> configuration_files;
};

// Runs the preprocessor. `arguments` are EssentialArguments(). Empty if that fails.
absl::StatusOr<Dependencies> AskDependencies(std::vector<std::string> arguments,
                                             const Surroundings& where);

// Compiles as far as instrumentation, and leaves no file. Returns the module as text, with line
// tables. An error has what the compiler said.
absl::StatusOr<std::string> Instrument(std::vector<std::string> arguments,
                                       const Surroundings& where, const ClangVersion& version);

// The same as far as the sample loader.
absl::StatusOr<std::string> PrepareForSamples(std::vector<std::string> arguments,
                                              const Surroundings& where);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_CLANG_H_
