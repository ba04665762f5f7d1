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
#include "remap/names/itanium/term.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The identifiers that every mangling of a term spells out, outermost first. So not those that
// "Sa", "Ss" and the like may stand for.
std::vector<std::string_view> IdentifiersOf(const Term& term);

// For each name, an identifier that every equivalent one has too. Empty if a name has none.
std::optional<std::vector<std::string>> IdentifiersKept(const std::vector<std::string_view>& names,
                                                        const RuleSet& rules);

// Tells whether a name may contain any of some texts, in a time that does not grow with their
// number.
class IdentifierFilter {
 public:
  explicit IdentifierFilter(const std::vector<std::string>& texts);

  // May err towards yes.
  bool Passes(std::string_view name) const;

 private:
  static constexpr size_t kGram = 4;  // Bytes that are looked up at once.
  static constexpr size_t kBits = 18;

  static size_t SlotOf(const char* gram);

  // Each text has a gram here for so many offsets, so a name is probed only at such steps. Zero if
  // a text is too short.
  size_t stride_ = 8;
  std::bitset<size_t{1} << kBits> grams_;
};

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

#endif  // REMAP_NAMES_INDEX_IDENTIFIER_FILTER_H_
