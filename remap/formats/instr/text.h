// The .proftext files of `llvm-profdata merge --text`.

#ifndef REMAP_FORMATS_INSTR_TEXT_H_
#define REMAP_FORMATS_INSTR_TEXT_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/instr/data.h"
#include "remap/support/input.h"

namespace llvm {
class raw_ostream;
}

namespace cxxremap::instr {

// Looks at the first lines only.
bool IsText(const Input& input);

// The result keeps alive what it points into.
absl::StatusOr<Data> ReadText(const Input& input);

// Data::Combine() must have been called. If the text format cannot hold some of the data, this
// warns, or fails if a compiler would miss that data.
absl::Status WriteText(Data& data, llvm::raw_ostream& out);

// The lines that may head the file, in the order in which they are written.
struct TextFlag {
  uint64_t flags;
  std::string_view line;
  std::string_view comment;
};
inline constexpr std::array<TextFlag, 5> kTextFlags = {{
    {kIrLevel | kContextSensitive, ":csir", "# CSIR level Instrumentation Flag"},
    {kIrLevel, ":ir", "# IR level Instrumentation Flag"},
    {kEntryFirst, ":entry_first", "# Always instrument the function entry block"},
    {kLoopEntries, ":instrument_loop_entries", "# Always instrument the loop entry blocks"},
    {kByteCoverage, ":single_byte_coverage", "# Instrument block coverage"},
}};
inline constexpr std::string_view kTracesLine = ":temporal_prof_traces";
inline constexpr std::string_view kUnknownTargetName = "** External Symbol **";

inline constexpr std::string_view kHashComment = "# Func Hash:";
inline constexpr std::string_view kBitmapComment = "# Num Bitmap Bytes:";
inline constexpr std::string_view kValuesComment = "# Num Value Kinds:";

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_TEXT_H_
