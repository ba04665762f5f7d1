// Pairs the symbols of two builds: those of functions that are defined, inlined or only called, and
// those of variables.

#ifndef REMAP_CHANGE_SYMBOLS_H_
#define REMAP_CHANGE_SYMBOLS_H_

#include <vector>

#include "cxxremap/rules.h"
#include "remap/change/lines.h"
#include "remap/names/pairing/pairing.h"
#include "remap/outline/outline.h"

namespace cxxremap::change {

// The symbols of one build: those of its subprograms, and these others.
struct SymbolsOfBuild {
  const outline::SourceMap& sources;
  std::vector<Id> others;  // In `strings`.
};

struct SymbolPairs {
  // By id in `strings`.
  pairing::Pairing pairing;

  // A compiler numbers lambdas in order, so a new one gives the later ones each other's names, and
  // then an equal name misleads. This is true for each old symbol whose lambdas were recognised by
  // their source lines instead.
  std::vector<bool> follows_lambdas;
};

// Goes by the rules, then by qualified name, and then by the line that declares a function. Among
// several candidates, the closest signature wins.
SymbolPairs PairSymbols(const Rules& rules, const LineMap& lines, const SymbolsOfBuild& old_build,
                        const SymbolsOfBuild& new_build);

}  // namespace cxxremap::change

#endif  // REMAP_CHANGE_SYMBOLS_H_
