#ifndef REMAP_NAMES_ITANIUM_PRINTER_H_
#define REMAP_NAMES_ITANIUM_PRINTER_H_

#include <optional>
#include <string>
#include <string_view>

namespace cxxremap {

// What LLVM's demangler prints for a symbol or a type, unless it rejects that, or the text might be
// longer than a megabyte. Its recursion has no limit, so Parser must have accepted the input.
std::optional<std::string> Demangle(std::string_view mangled);

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_PRINTER_H_
