// An outline on disk: a magic string, a version, a size, and then its tables as LEB128 numbers,
// compressed with zlib.

#ifndef REMAP_OUTLINE_OUTLINE_FILE_H_
#define REMAP_OUTLINE_OUTLINE_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/outline/outline.h"
#include "remap/support/input.h"

namespace cxxremap::outline {

// The version that is written. All earlier ones are read.
inline constexpr uint64_t kVersion = 2;

// True also of one that is cut short in its magic string.
bool IsOutline(std::string_view bytes);

// In the result, every id and position is in range, and every function has a name and a block.
absl::StatusOr<Outline> ReadOutline(const Input& input);

std::string EncodeOutline(const Outline& outline);

// The header and compression alone, for fuzzers to get past the checksum.
struct Tables {
  uint64_t version = kVersion;
  std::string bytes;
};
absl::StatusOr<Tables> UnwrapTables(const Input& input);
std::string WrapTables(const Tables& tables);

// Equal for functions of one outline that are equal.
uint64_t Digest(const Function& function);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_OUTLINE_FILE_H_
