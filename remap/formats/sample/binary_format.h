// LLVM's binary and extended binary sample profiles. Numbers are LEB128. The first is a summary, a
// table of names and the functions; the second puts these, and more, into sections.

#ifndef REMAP_FORMATS_SAMPLE_BINARY_FORMAT_H_
#define REMAP_FORMATS_SAMPLE_BINARY_FORMAT_H_

// LLVM's two binary formats for sample profiles. A binary profile is a summary, a table of names
// and the functions. An extended binary one puts these, and more, into sections. Numbers are
// LEB128.

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

bool IsBinarySamples(std::string_view bytes);

// Reads either format.
absl::StatusOr<Samples> ReadBinarySamples(const Input& input);

// The plain binary format has no room for Samples::Traits, the data that depends on them, or the
// symbol list. Those are left out.
std::string WriteBinarySamples(const Samples& samples);

std::string WriteExtBinarySamples(const Samples& samples);

namespace sample_binary {

inline constexpr uint64_t kMagic = 0x5350524f46343200;  // "SPROF42", and a byte for the format.
inline constexpr uint64_t kPlainMagic = kMagic | 0xff;
inline constexpr uint64_t kExtendedMagic = kMagic | 0x04;
inline constexpr uint64_t kVersion = 103;

enum SectionType : uint8_t {
  kSummary = 1,
  kNames = 2,
  kSymbolList = 3,
  kOffsets = 4,
  kMetadata = 5,
  kContexts = 6,
  kFunctions = 32,
};

// Flags of any section.
inline constexpr uint64_t kCompressed = 1;
inline constexpr uint64_t kFlat = 2;

// The flags in the upper half mean something else for each type of section.
constexpr uint64_t OwnFlag(int bit) { return uint64_t{1} << (32 + bit); }
inline constexpr uint64_t kNamesHashed = OwnFlag(0);
inline constexpr uint64_t kNamesFixedLength = OwnFlag(1);
inline constexpr uint64_t kNamesUniq = OwnFlag(2);
inline constexpr uint64_t kNamesEytzinger = OwnFlag(3);
inline constexpr uint64_t kSymbolListHashed = OwnFlag(0);
inline constexpr uint64_t kOffsetsOrdered = OwnFlag(0);
inline constexpr uint64_t kOffsetsEytzinger = OwnFlag(1);
inline constexpr uint64_t kMetadataChecksums = OwnFlag(0);
inline constexpr uint64_t kMetadataAttributes = OwnFlag(1);

struct SummaryFlag {
  uint64_t bit;
  bool Samples::Traits::* trait;
};
inline constexpr SummaryFlag kSummaryFlags[] = {
    {OwnFlag(0), &Samples::Traits::partial},        {OwnFlag(1), &Samples::Traits::contexts},
    {OwnFlag(2), &Samples::Traits::flow_sensitive}, {OwnFlag(4), &Samples::Traits::preinlined},
    {OwnFlag(5), &Samples::Traits::vtables},
};

}  // namespace sample_binary
}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_BINARY_FORMAT_H_
