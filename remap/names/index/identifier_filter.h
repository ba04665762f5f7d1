#ifndef REMAP_NAMES_INDEX_IDENTIFIER_FILTER_H_
#define REMAP_NAMES_INDEX_IDENTIFIER_FILTER_H_

// Ways to rule out a name by its text, which are far quicker than parsing it.

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// For each name, an identifier that no rule changes, so that every equivalent name contains it too.
// Returns nothing if some name has no such identifier.
std::optional<std::vector<std::string>> IdentifiersKept(const std::vector<std::string_view>& names,
                                                        const RuleSet& rules);

// Tells whether a name may contain any of some texts, in a time that does not grow with their
// number.
class IdentifierFilter {
 public:
  explicit IdentifierFilter(const std::vector<std::string>& texts);

  // True if the name contains one of the texts, and sometimes if it does not.
  bool Passes(std::string_view name) const;

 private:
  static constexpr size_t kGram = 4;  // Bytes that are looked up at once.
  static constexpr size_t kBits = 18;

  static size_t SlotOf(const char* gram);

  // A name is probed only at every `stride_`th byte. That misses nothing, because `grams_` has the
  // grams at that many consecutive offsets of each text. Zero if a text is too short.
  size_t stride_ = 8;
  std::bitset<size_t{1} << kBits> grams_;
};

// The old and new names that need to be parsed. A name that is in both lists, and that no rule can
// confuse with another, simply matches itself and is left out. That does not change how the others
// match.
struct UncommonNames {
  // Looks only at the names' text. Returns nothing if too few names could be left out to save time.
  static std::optional<UncommonNames> Of(const Rules& rules,
                                         const std::vector<std::string_view>& old_names,
                                         const std::vector<std::string_view>& new_names);

  std::vector<std::string_view> old_names;
  std::vector<uint32_t> old_positions;  // Where each of `old_names` was in the whole list.
  std::vector<std::string_view> new_names;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_IDENTIFIER_FILTER_H_
