// Lambdas, unnamed types and local classes, which a compiler tells from their siblings by number.

#ifndef REMAP_NAMES_ITANIUM_NUMBERED_H_
#define REMAP_NAMES_ITANIUM_NUMBERED_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

// False only if nothing in the name has a number. It does not parse the name.
bool MayHaveNumbers(std::string_view name);

// The number of a name as a demangler counts: from 0 for clang's `$_0`, and otherwise from 1.
std::optional<uint32_t> NumberOf(const Term& name);

// The sibling of a name that has a number.
const Term* Sibling(const Term& name, uint32_t number, TermFactory& make);

// Whether it is like `$_0`, and so numbered anew in each source file.
bool IsNumberedPerFile(const Term& name);

// What `renumber` calls a name and its siblings: "main::$_", "parse::{lambda(int)}",
// "Token::{unnamed type}" or "parse::Guard". The long form tells overloads and files apart, as in
// "a.cc;step(int)::$_".
std::string ShortSiblingsName(const Term& name);
std::string LongSiblingsName(const Term& name, std::string_view file);

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_NUMBERED_H_
