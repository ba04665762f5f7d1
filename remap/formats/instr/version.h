// Which version of the indexed format to write. A compiler refuses any that is newer than itself,
// and picks its way of hashing a front-end profile's functions by the version.

#ifndef REMAP_FORMATS_INSTR_VERSION_H_
#define REMAP_FORMATS_INSTR_VERSION_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/profile.h"

namespace cxxremap::instr {

// The version that brought each change.
inline constexpr unsigned kValuesVersion = 3;
inline constexpr unsigned kSummaryVersion = 4;
// Each earlier version hashed functions in its own way.
inline constexpr unsigned kLogicalCountersVersion = 7;
inline constexpr unsigned kMemProfVersion = 8;
inline constexpr unsigned kBinaryIdsVersion = 9;
inline constexpr unsigned kTracesVersion = 10;
inline constexpr unsigned kBitmapVersion = 11;
inline constexpr unsigned kVTablesVersion = 12;
inline constexpr unsigned kShortHashVersion = 13;   // Front-end hashes keep only kShortHashMask.
inline constexpr unsigned kUniformityVersion = 14;  // For GPUs. It also packs the bitmaps.
inline constexpr unsigned kNewestVersion = kUniformityVersion;

inline constexpr uint64_t kShortHashMask = ~uint64_t{0} >> 4;

// The newest version that a clang of this major version reads, as far as is known here.
unsigned NewestVersionFor(unsigned clang);

absl::Status CheckReadable(unsigned version, std::string_view file);

// Sets `short_digests`, for a raw or text profile that has just been read.
void NoteHashLength(Data& data);

// Returns the version that was asked for, or else the one that suits the inputs and the compiler.
// It also changes `data` to what that version can hold.
absl::StatusOr<unsigned> ChooseVersionAndFit(const WriteOptions& options, Data& data);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_VERSION_H_
