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
// Substitutions can make that exponentially long, so it is cut short with "..." at
// kMaxSpellingBytes, in time linear in the name's length.
std::string CxxSpelling(std::string_view profile_name);

// A name or type that was made under no rules, likewise.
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
