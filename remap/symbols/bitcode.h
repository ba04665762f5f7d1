#ifndef REMAP_SYMBOLS_BITCODE_H_
#define REMAP_SYMBOLS_BITCODE_H_

#include <string_view>

#include "absl/status/status.h"
#include "remap/symbols/collector.h"

namespace cxxremap {

// Adds the names of every module in a bitcode file, as a profile spells them.
absl::Status CollectBitcodeNames(std::string_view bytes, std::string_view file, Collector& out);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_BITCODE_H_
