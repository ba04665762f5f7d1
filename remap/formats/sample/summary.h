#ifndef REMAP_FORMATS_SAMPLE_SUMMARY_H_
#define REMAP_FORMATS_SAMPLE_SUMMARY_H_

#include <cstdint>
#include <vector>

#include "remap/formats/sample/samples.h"

namespace cxxremap {

// The figures by which a compiler judges what is hot, in the order that a binary profile has them.
std::vector<uint64_t> Summarize(const Samples& samples);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_SUMMARY_H_
