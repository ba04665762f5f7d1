// Which version of the indexed format to write. A compiler refuses any that is newer than itself,
// and picks its way of hashing a front-end profile's functions by the version.

#ifndef REMAP_FORMATS_INSTR_VERSION_H_
#define REMAP_FORMATS_INSTR_VERSION_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/instr/data.h"

namespace cxxremap::instr {

// The version that brought each change.
inline constexpr unsigned kValuesVersion = 3;
inline constexpr unsigned kSummaryVersion = 4;
inline constexpr unsigned kLogicalCountersVersion = 7;  // Before it, each hashed its own way.
inline constexpr unsigned kMemProfVersion = 8;
inline constexpr unsigned kBinaryIdsVersion = 9;
inline constexpr unsigned kTracesVersion = 10;
inline constexpr unsigned kBitmapVersion = 11;     // clang 18.
inline constexpr unsigned kVTablesVersion = 12;    // clang 19.
inline constexpr unsigned kShortHashVersion = 13;  // clang 22: front-end hashes lose 4 bits.

absl::Status CheckReadable(unsigned version, std::string_view file);

// Sets `short_digests`, for a raw or text profile that has just been read.
void NoteHashLength(Data& data);

// Returns `requested`, or else the version that suits the inputs, and fits `data` to it.
absl::StatusOr<unsigned> SettleVersion(std::optional<unsigned> requested, Data& data);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_VERSION_H_
