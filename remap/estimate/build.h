#ifndef REMAP_ESTIMATE_BUILD_H_
#define REMAP_ESTIMATE_BUILD_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "remap/outline/outline.h"

namespace cxxremap::estimate {

using outline::Block;
using outline::Function;
using outline::Id;
using outline::Outline;

// One side of a change, with numbers for its lines and symbols that the other side shares. What has
// a counterpart gets the new outline's id. What only the old one has gets a number beyond those.
struct Build {
  explicit Build(const Outline& outline);

  std::string_view NameOf(const Function& function) const { return outline.strings[function.name]; }
  Id SymbolOf(const Function& function) const {
    return outline.subprograms[function.subprogram].symbol;
  }

  bool IsForeign(const Function& function) const {
    return !file_is_shared[outline.lines[outline.subprograms[function.subprogram].line].file];
  }

  const Outline& outline;
  std::vector<const Function*> functions;  // One for each name and hash.
  bool knows_vtables = false;              // Its clang can profile them.

  std::vector<uint32_t> lines;    // By line.
  std::vector<uint32_t> symbols;  // By string.

  std::vector<bool> file_is_shared;  // False for a library that the other side does not use.
};

// Fills in all that concerns lines.
void ShareLines(Build& old_build, Build& new_build);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_BUILD_H_
