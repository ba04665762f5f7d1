#ifndef REMAP_SYMBOLS_SYMBOL_TABLE_H_
#define REMAP_SYMBOLS_SYMBOL_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace llvm::object {
class ObjectFile;
}

namespace cxxremap {

// What an ELF, Mach-O or COFF file defines. The object must outlive the views.
struct SymbolTable {
  struct Symbol {
    std::string_view name;  // Without the platform's underscore, or a version.
    uint64_t address = 0;
    bool is_function = false;
    bool is_static = false;  // Neither global nor merely hidden, as far as the table says.
    bool is_local = false;   // Static, or hidden and so made local by a linker.
    bool is_hidden = false;
    size_t source = 0;  // Its place in `sources`.
  };

  static absl::StatusOr<SymbolTable> Read(const llvm::object::ObjectFile& object,
                                          std::string_view file);

  std::vector<Symbol> symbols;

  // ELF groups local symbols under their file's base name. The first group is of all the others.
  std::vector<std::string_view> sources = {""};

  // The table is gone, so `symbols` has only what a shared library exports.
  bool stripped = false;
};

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_SYMBOL_TABLE_H_
