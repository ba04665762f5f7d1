// Names as people write them.

#ifndef REMAP_NAMES_ITANIUM_SPELLING_H_
#define REMAP_NAMES_ITANIUM_SPELLING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remap/names/itanium/term.h"

namespace cxxremap {

inline constexpr size_t kMaxSpellingBytes = 4096;

// "[file;]symbol[suffixes]" with the symbol in C++ spelling, or as it is if it cannot be demangled.
// To fit into `max_bytes` it loses its template arguments, innermost first, then its parameters,
// then its start, so the function's own name is the last to go. Substitutions can make a spelling
// exponentially long, but never the time that this takes.
std::string CxxSpelling(std::string_view profile_name, size_t max_bytes = kMaxSpellingBytes);

// A name or type that was made under no rules, cut short at kMaxSpellingBytes.
std::string CxxSpelling(const Term& term);

// The namespaces and classes around what a name refers to, outermost first and without template
// arguments: "calc", "calc::v1", "calc::v1::Add".
std::vector<std::string> EnclosingScopes(std::string_view profile_name);

// A name as `rename` spells it, without template arguments, tags or linkage. Fails if it is local,
// or a part of it is unnamed or a constructor.
std::optional<std::string> QualifiedName(const Term& name);

// The name of the function, variable or class that a symbol is or belongs to, or null.
const Term* SubjectOf(const Term& symbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_SPELLING_H_
