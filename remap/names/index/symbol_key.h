#ifndef REMAP_NAMES_INDEX_SYMBOL_KEY_H_
#define REMAP_NAMES_INDEX_SYMBOL_KEY_H_

// Computes the key by which an Index finds a name. The source also implements the public Key.

#include <string_view>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/fingerprint.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {

// The key of a name's symbol under the rules, whatever its file and numbered suffixes. Only names
// with one key can match. They form an equivalence class.
struct SymbolKey {
  // A symbol that does not parse is equivalent only to itself.
  static SymbolKey Of(std::string_view name, const Equivalences& rules);

  // The same, with a parser that was reset to the rules and that then holds the symbol.
  static SymbolKey Of(std::string_view name, Parser& parser);

  Fingerprint key;
  Parsed::Status status;
  bool bare;  // The name has no file and no suffix.
};

// A hash of the bytes, which like a key is long enough to stand for them.
inline Fingerprint HashText(std::string_view text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return {hash.low64, hash.high64};
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_SYMBOL_KEY_H_
