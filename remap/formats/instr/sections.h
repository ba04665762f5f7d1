#ifndef REMAP_FORMATS_INSTR_SECTIONS_H_
#define REMAP_FORMATS_INSTR_SECTIONS_H_

// The sections that raw profiles, indexed profiles and instrumented binaries have in common. On
// damage, a function that reads from a Cursor puts it in its failed state.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "cxxremap/instr_record.h"
#include "remap/formats/instr/bytes.h"
#include "remap/support/bytes.h"
#include "remap/support/input.h"

namespace cxxremap::instr {

// How each clang lays out its profiling sections. A raw profile is a dump of them, so profiles,
// binaries and bitcode are all read by this one table. The source is each release's
// InstrProfData.inc.

// The upper half of a binary profile's version word says how the program was instrumented.
inline constexpr uint64_t kVersionMask = 0xffffffff;
inline constexpr uint64_t kLoopEntries = uint64_t{1} << 55;
inline constexpr uint64_t kIrLevel = uint64_t{1} << 56;
inline constexpr uint64_t kContextSensitive = uint64_t{1} << 57;
inline constexpr uint64_t kEntryFirst = uint64_t{1} << 58;
inline constexpr uint64_t kNeedsDebugInfo = uint64_t{1} << 59;
inline constexpr uint64_t kByteCoverage = uint64_t{1} << 60;
inline constexpr uint64_t kEntryOnly = uint64_t{1} << 61;
inline constexpr uint64_t kHasMemProf = uint64_t{1} << 62;
inline constexpr uint64_t kTemporal = uint64_t{1} << 63;

// What follows a raw profile's magic number and version. A field that a layout lacks is zero.
struct RawHeader {
  uint64_t binary_ids_size = 0;
  uint64_t functions = 0;
  uint64_t padding_before_counters = 0;
  uint64_t counters = 0;
  uint64_t padding_after_counters = 0;
  uint64_t bitmap_size = 0;
  uint64_t padding_after_bitmap = 0;
  uint64_t uniform_counters = 0;
  uint64_t padding_after_uniform_counters = 0;
  uint64_t names_size = 0;
  uint64_t counters_delta = 0;
  uint64_t bitmap_delta = 0;
  uint64_t vtables = 0;
  uint64_t vtable_names_size = 0;
  uint64_t last_value_kind = 0;
};

// One entry of the section __llvm_prf_data.
struct RawFunction {
  uint64_t name_hash = 0;
  uint64_t body_hash = 0;
  uint64_t counters_pointer = 0;  // Both are relative to the entry.
  uint64_t bitmap_pointer = 0;
  uint64_t address = 0;
  uint64_t values_address = 0;
  uint32_t counters = 0;
  std::array<uint16_t, 3> value_sites = {};
  uint32_t bitmap_size = 0;
};

struct RawLayout {
  // Null if no known clang writes that version.
  static const RawLayout* OfVersion(uint64_t version);

  size_t value_kinds() const { return has_vtables ? 3 : 2; }

  RawHeader ReadHeader(Cursor& in) const;

  size_t FunctionSize(size_t pointer_size) const;
  RawFunction ReadFunction(Cursor& in, size_t pointer_size) const;

  // Reads the entry from something other than bytes, such as bitcode. `next(size)` must return the
  // next field, which has that many bytes.
  RawFunction ReadFunction(absl::FunctionRef<uint64_t(size_t)> next, size_t pointer_size) const;

  unsigned version;
  unsigned first_clang;
  unsigned last_clang;
  bool has_bitmaps;  // For MC/DC.
  bool has_vtables;
  bool has_uniform_counters;  // For GPUs.
};

inline constexpr std::array<RawLayout, 4> kRawLayouts = {{
    {8, 14, 17, false, false, false},
    {9, 18, 18, true, false, false},
    {10, 19, 22, true, true, false},
    {11, 23, 23, true, true, true},
}};

// A site's number of values is stored in one byte.
inline constexpr size_t kMaxValuesPerSite = 255;

// Keeps alive the buffers that a profile's string views point into.
using Storage = std::vector<std::shared_ptr<const void>>;

inline constexpr char kNameSeparator = '\1';

// Names in runs that may each be compressed, as in __llvm_prf_names. The result points into `bytes`
// and into what is added to `storage`. Empty if they are damaged.
std::optional<std::vector<std::string_view>> ReadNameStrings(std::string_view bytes,
                                                             Storage& storage);
void WriteNameStrings(const std::vector<std::string_view>& names, Output& out);

void ReadValueSites(Cursor& in, InstrRecord& record);
void WriteValueSites(const InstrRecord& record, Output& out);

// Reads to the end of `in`.
void ReadBinaryIds(Cursor& in, std::vector<std::string_view>& ids);

// Zeros may follow a binary profile, and anything else is an error.
std::string_view WithoutPadding(std::string_view rest);
absl::Status JunkError(const Input& input, std::string_view junk);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_SECTIONS_H_
