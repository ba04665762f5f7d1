#ifndef REMAP_NAMES_INDEX_FAMILY_KEY_H_
#define REMAP_NAMES_INDEX_FAMILY_KEY_H_

#include <string_view>

#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {

// A family is the names whose symbols are equivalent, whatever their files and numbered suffixes.
// Only names of one family can match.
struct FamilyKey {
  // A symbol that does not parse is equivalent only to itself.
  static FamilyKey Of(std::string_view name, const Equivalences& rules);

  Fingerprint key;
  Parsed::Status status;
  bool bare;  // The name has no file and no suffix.
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_FAMILY_KEY_H_
