#ifndef REMAP_NAMES_INDEX_COMMON_NAMES_H_
#define REMAP_NAMES_INDEX_COMMON_NAMES_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cxxremap/rules.h"

namespace cxxremap {

// Two lists, less the names that both have and that the rules cannot confuse with another. Each of
// those matches itself, and the rest match as they would have beside them.
struct UncommonNames {
  // Parses no name. Empty if the rules or the names leave too little to gain.
  static std::optional<UncommonNames> Of(const Rules& rules,
                                         const std::vector<std::string_view>& old_names,
                                         const std::vector<std::string_view>& new_names);

  std::vector<std::string_view> old_names;
  std::vector<uint32_t> old_positions;  // Of each in the whole list.
  std::vector<std::string_view> new_names;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_COMMON_NAMES_H_
