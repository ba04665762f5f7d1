#ifndef REMAP_NAMES_ITANIUM_SHORTEN_H_
#define REMAP_NAMES_ITANIUM_SHORTEN_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace cxxremap {

// Fits a demangled name into `max_bytes`, by putting "..." in place of its template arguments,
// innermost first, then of its parameters, and then of its start.
std::string Shorten(std::string_view demangled, size_t max_bytes);

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_SHORTEN_H_
