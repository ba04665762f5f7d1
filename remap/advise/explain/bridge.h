// Rules that would make a difference go away.

#ifndef REMAP_ADVISE_EXPLAIN_BRIDGE_H_
#define REMAP_ADVISE_EXPLAIN_BRIDGE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remap/advise/explain/difference.h"

namespace cxxremap {

struct Bridge {
  std::string rule;  // A line for a rule file.

  // The key of what it renames: a bare path, an identifier, a tag, a type or a folder.
  Fingerprint subject;

  // The two sides as people write them.
  std::string old_spelling;
  std::string new_spelling;
};

// Each would do, and the most general comes first: for shop::Cart::add and mall::Cart::add, the
// rules for the namespace, the class and the method. Empty if only WholeSymbolBridge() would.
std::vector<Bridge> Bridges(const Difference& difference);

// Likewise for two source files: the outermost folder that moved comes first.
std::vector<Bridge> PathBridges(std::string_view old_file, std::string_view new_file,
                                TermFactory& make);

// The `encoding` rule for two symbols that parse. Blocks have none.
std::optional<std::string> WholeSymbolBridge(std::string_view old_symbol,
                                             std::string_view new_symbol);

// A part of a symbol in C++ spelling, whatever rules it was made under.
std::string SpellPart(const Term* part);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_BRIDGE_H_
