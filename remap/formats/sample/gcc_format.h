// GCC's AutoFDO profiles, as create_gcov writes them and gcc/auto-profile.cc reads them.

#ifndef REMAP_FORMATS_SAMPLE_GCC_FORMAT_H_
#define REMAP_FORMATS_SAMPLE_GCC_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/input.h"

namespace cxxremap {

namespace afdo {

inline constexpr std::string_view kMagic = "adcg";
inline constexpr uint32_t kVersion407 = 0x3430372a;  // "407*", the only one that LLVM reads.

inline constexpr uint32_t kSummaryTag = 0xa8000000;
inline constexpr uint32_t kNamesTag = 0xaa000000;
inline constexpr uint32_t kFunctionsTag = 0xac000000;
inline constexpr uint32_t kModulesTag = 0xae000000;

// Version 3 adds a summary, the time of each function's first sample, and each name's source file.
// A name that has one is "FILE;symbol" in Samples.
inline constexpr uint32_t kVersionWithFiles = 3;
inline constexpr uint32_t kNoFile = ~uint32_t{0};

// How many bytes one unit of a string's stored length stands for.
inline uint32_t StringUnit(uint32_t version) { return version == 2 || version == 3 ? 1 : 4; }

}  // namespace afdo

bool IsGccSamples(std::string_view bytes);

absl::StatusOr<Samples> ReadGccSamples(const Input& input);

// Writes the same version of the format that the samples were read from.
std::string WriteGccSamples(const Samples& samples);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_GCC_FORMAT_H_
