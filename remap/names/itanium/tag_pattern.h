#ifndef REMAP_NAMES_ITANIUM_TAG_PATTERN_H_
#define REMAP_NAMES_ITANIUM_TAG_PATTERN_H_

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

namespace cxxremap {

// A shell pattern: `*`, `?` and `[...]`. Unlike llvm::GlobPattern it can tell whether two patterns
// share a tag, which is what chains two `tag` rules.
class TagPattern {
 public:
  // Fails if a bracket is not closed.
  static std::optional<TagPattern> Parse(std::string_view pattern);

  static bool HasWildcard(std::string_view pattern) {
    return pattern.find_first_of("*?[") != std::string_view::npos;
  }

  bool Matches(std::string_view tag) const;
  bool Overlaps(const TagPattern& other) const;

 private:
  struct Element {
    std::bitset<256> characters;
    bool star = false;
  };

  std::vector<Element> elements_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_TAG_PATTERN_H_
