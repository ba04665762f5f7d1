#ifndef REMAP_FORMATS_BOLT_BOLT_NAME_H_
#define REMAP_FORMATS_BOLT_BOLT_NAME_H_

#include <string>
#include <string_view>

namespace cxxremap {

// A function as BOLT spells it: "symbol", "symbol@PLT", and for a local one "symbol/N" or
// "symbol/file/N", where N counts the symbols of that name. "(*N)" may follow, and counts aliases.
struct BoltName {
  static BoltName Parse(std::string_view spelled);

  // BOLT's spelling, with another name in place of `name`.
  std::string SpelledWith(std::string_view new_name) const;

  // "symbol", or "file:symbol" as in a front-end profile, which has only base names too.
  std::string name;
  bool has_file = false;
  std::string tail;  // "@PLT", "/N", "(*N)".
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_BOLT_BOLT_NAME_H_
