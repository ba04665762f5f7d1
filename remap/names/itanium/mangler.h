#ifndef REMAP_NAMES_ITANIUM_MANGLER_H_
#define REMAP_NAMES_ITANIUM_MANGLER_H_

// Turns a term back into a mangled name.

#include <optional>
#include <string>

#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/term.h"

namespace cxxremap {

// The inverse of Parser: spells a term as a compiler would, choosing substitutions afresh. The term
// must have been made under no rules, with its occurrences numbered. Fails if it is too deep, or
// the result too long.
std::optional<std::string> Mangle(const Term& term, Grammar grammar = Grammar::kSymbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_MANGLER_H_
