// The parts that raw and indexed profiles encode alike. A reader fails its cursor on damage.

#ifndef REMAP_FORMATS_INSTR_SECTIONS_H_
#define REMAP_FORMATS_INSTR_SECTIONS_H_

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "cxxremap/instr_record.h"
#include "remap/formats/instr/bytes.h"
#include "remap/support/input.h"

namespace cxxremap::instr {

// A site's number of values is stored in one byte.
inline constexpr size_t kMaxValuesPerSite = 255;

// Whatever the views in a profile point into.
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
