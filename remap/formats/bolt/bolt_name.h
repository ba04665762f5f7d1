#ifndef REMAP_FORMATS_BOLT_BOLT_NAME_H_
#define REMAP_FORMATS_BOLT_BOLT_NAME_H_

// Converts between BOLT's spelling of a function and ours.

#include <string>
#include <string_view>
#include <vector>

#include "remap/formats/profile.h"

namespace cxxremap {

// A function as BOLT spells it: "symbol", "symbol@PLT", and for a local one "symbol/N" or
// "symbol/file/N", where N counts the symbols of that name. "(*N)" may follow, and counts aliases.
struct BoltName {
  static BoltName Parse(std::string_view spelled);

  bool is_local() const { return !tail.empty() && tail.front() == '/'; }

  // "symbol", or "file:symbol" as in a front-end profile, which has only base names too.
  std::string name;
  bool has_file = false;
  std::string tail;  // "@PLT", "/N", "(*N)".
};

// BOLT's spelling of each of a profile's names in the new build. Empty where that is unchanged.
std::vector<std::string> Respell(const std::vector<const BoltName*>& names,
                                 const Renaming& renaming);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_BOLT_BOLT_NAME_H_
