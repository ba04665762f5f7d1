#ifndef REMAP_NAMES_INDEX_SYMBOL_KEY_H_
#define REMAP_NAMES_INDEX_SYMBOL_KEY_H_

// Computes the key by which an Index finds a name. The source also implements the public Key.

#include <string_view>

#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/fingerprint.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {

// The key of a name's symbol under the rules, whatever its file and numbered suffixes. Only names
// with one key can match. They form an equivalence class.
struct SymbolKey {
  // A symbol that does not parse is equivalent only to itself.
  static SymbolKey Of(std::string_view name, const Equivalences& rules);

  Fingerprint key;
  Parsed::Status status;
  bool bare;  // The name has no file and no suffix.
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_SYMBOL_KEY_H_
