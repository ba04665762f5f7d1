// An outline on disk: a magic string, a version, a size, and then its tables as LEB128 numbers,
// compressed with zlib.

#ifndef REMAP_SYMBOLS_OUTLINE_OUTLINE_FILE_H_
#define REMAP_SYMBOLS_OUTLINE_OUTLINE_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/support/input.h"
#include "remap/symbols/outline/outline.h"

namespace cxxremap::outline {

// True also of one that is cut short in its magic string.
bool IsOutline(std::string_view bytes);

// In the result, every id and position is in range, and every function has a name and a block.
absl::StatusOr<Outline> ReadOutline(const Input& input);

std::string EncodeOutline(const Outline& outline);

// The header and compression alone, for fuzzers to get past the checksum.
absl::StatusOr<std::string> UnwrapTables(const Input& input);
std::string WrapTables(std::string_view tables);

// Equal for functions of one outline that are equal.
uint64_t Digest(const Function& function);

}  // namespace cxxremap::outline

#endif  // REMAP_SYMBOLS_OUTLINE_OUTLINE_FILE_H_
