#ifndef REMAP_NAMES_INDEX_EXACT_POSITION_H_
#define REMAP_NAMES_INDEX_EXACT_POSITION_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "cxxremap/index.h"

namespace cxxremap {

// The first position of this very spelling among the index's names, whatever the rules say.
std::optional<uint32_t> ExactPosition(const Index& index, std::string_view name);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_EXACT_POSITION_H_
