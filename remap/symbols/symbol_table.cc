#include "remap/symbols/symbol_table.h"

#include "llvm/Object/COFF.h"
#include "llvm/Object/ELFObjectFile.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::object::ObjectFile;
using llvm::object::SymbolRef;

// The name as the compiler knows it, or nothing for a label of the assembler or the linker.
llvm::StringRef SourceName(const ObjectFile& object, llvm::StringRef name) {
  if (object.isMachO()) {
    if (name.ends_with("]")) return name;  // An Objective-C method.
    return name.consume_front("_") && !name.starts_with("_mh_") ? name : "";
  }
  if (name.starts_with(".") || name.starts_with("$") || name.starts_with("@")) return "";
  if (object.isELF()) return name.split('@').first;
  if (object.isCOFF() && object.getArch() == llvm::Triple::x86) name.consume_front("_");
  return name;
}

absl::Status Add(const ObjectFile& object, const SymbolRef& symbol, std::string_view file,
                 SymbolTable& table) {
  ASSIGN_OR_RETURN(const uint32_t flags, FromLlvm(symbol.getFlags(), file));
  ASSIGN_OR_RETURN(const SymbolRef::Type type, FromLlvm(symbol.getType(), file));
  ASSIGN_OR_RETURN(const llvm::StringRef spelled, FromLlvm(symbol.getName(), file));
  if (type == SymbolRef::ST_File && object.isELF()) table.sources.emplace_back(spelled);
  if ((flags & (SymbolRef::SF_Undefined | SymbolRef::SF_FormatSpecific)) != 0) {
    return absl::OkStatus();
  }
  const llvm::StringRef name = SourceName(object, spelled);
  // GNU ld makes hidden symbols local, and lists them under a file with no name.
  const bool was_hidden = table.sources.size() > 1 && table.sources.back().empty();
  const bool is_local = (flags & (SymbolRef::SF_Global | SymbolRef::SF_Hidden)) == 0;
  const bool is_global = (flags & SymbolRef::SF_Global) != 0;
  const bool is_static = is_local && !was_hidden;
  if (name.empty() || (is_local && type == SymbolRef::ST_Unknown)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const uint64_t address, FromLlvm(symbol.getAddress(), file));
  table.symbols.push_back({name, address, type == SymbolRef::ST_Function, is_static, !is_global,
                           (flags & SymbolRef::SF_Hidden) != 0,
                           is_global ? 0 : table.sources.size() - 1});
  return absl::OkStatus();
}

bool HasInterpreter(const ObjectFile& object) {
  return llvm::any_of(object.sections(), [](const llvm::object::SectionRef& section) {
    return llvm::expectedToOptional(section.getName()) == llvm::StringRef(".interp");
  });
}

absl::Status AddExports(const ObjectFile& object, std::string_view file, SymbolTable& table) {
  if (const auto* elf = llvm::dyn_cast<llvm::object::ELFObjectFileBase>(&object)) {
    if (HasInterpreter(object)) return absl::OkStatus();  // An executable exports next to nothing.
    for (const SymbolRef& symbol : elf->getDynamicSymbolIterators()) {
      RETURN_IF_ERROR(Add(object, symbol, file, table));
    }
  } else if (const auto* coff = llvm::dyn_cast<llvm::object::COFFObjectFile>(&object)) {
    for (const llvm::object::ExportDirectoryEntryRef& entry : coff->export_directories()) {
      llvm::StringRef name;
      RETURN_IF_ERROR(FromLlvm(entry.getSymbolName(name), file));
      if (!name.empty()) table.symbols.push_back({name});
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<SymbolTable> SymbolTable::Read(const ObjectFile& object, std::string_view file) {
  SymbolTable table;
  for (const SymbolRef& symbol : object.symbols())
    RETURN_IF_ERROR(Add(object, symbol, file, table));
  table.stripped = table.symbols.empty() && !object.isRelocatableObject();
  if (table.stripped) RETURN_IF_ERROR(AddExports(object, file, table));
  return table;
}

}  // namespace cxxremap
