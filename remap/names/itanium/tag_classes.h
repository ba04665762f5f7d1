#ifndef REMAP_NAMES_ITANIUM_TAG_CLASSES_H_
#define REMAP_NAMES_ITANIUM_TAG_CLASSES_H_

// Implements the `tag` rules, which say which ABI tags count as the same.

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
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

// The operand that stands for no tag.
inline constexpr std::string_view kNoTag = "-";

// Which ABI tags are the same.
class TagClasses {
 public:
  // Two valid patterns. With a scope, this holds only within that top-level name.
  struct Equation {
    std::string_view a;
    std::string_view b;
    std::string_view scope;
  };

  TagClasses() = default;
  explicit TagClasses(const std::vector<Equation>& equations);

  // The same text for all the tags of a class, and kNoTag for those that may as well be absent.
  std::string_view ClassOf(std::string_view tag, std::string_view scope) const;

  bool HasScopes() const { return !scoped_.empty(); }

 private:
  struct Classes {
    std::map<std::string, std::string, std::less<>> of_literal;
    std::vector<std::pair<TagPattern, std::string>> of_wildcard;
  };

  static Classes Close(const std::vector<Equation>& equations, std::string_view scope);

  Classes unscoped_;
  std::map<std::string, Classes, std::less<>> scoped_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_TAG_CLASSES_H_
