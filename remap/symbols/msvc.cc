#include "remap/symbols/msvc.h"

#include <string>
#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/COFF.h"
#include "remap/names/profile_name.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr std::string_view kOnlyItanium =
    "cxxremap follows only Itanium's mangling, which clang and GCC use everywhere but for MSVC's "
    "ABI";

// link.exe and lld-link leave the symbols to a PDB. They call themselves version 14, and GNU ld 2.
bool IsLinkedAsByMsvc(const Input& input) {
  constexpr unsigned kGnuLinkerVersion = 2;
  const auto image =
      llvm::expectedToOptional(llvm::object::COFFObjectFile::create({input.bytes(), input.name()}));
  if (!image || (*image)->getNumberOfSymbols() != 0) return false;
  const auto is_msvc = [](const auto* header) {
    return header != nullptr && header->MajorLinkerVersion > kGnuLinkerVersion;
  };
  return is_msvc((*image)->getPE32Header()) || is_msvc((*image)->getPE32PlusHeader());
}

// What the file is, if it is one of MSVC's that has no names to read.
std::string_view NamelessKind(const Input& input) {
  switch (llvm::identify_magic(input.bytes())) {
    case llvm::file_magic::pdb:
      return "is a PDB of an MSVC build";
    case llvm::file_magic::coff_cl_gl_object:
      return "is an object of an MSVC build with /GL";
    case llvm::file_magic::pecoff_executable:
      return IsLinkedAsByMsvc(input) ? "has no symbols, like any MSVC build" : "";
    default:
      return "";
  }
}

bool HasMsvcMangling(std::string_view name) {
  if (name.substr(0, 2) == "_Z" || name.find('?') == std::string_view::npos) return false;
  const llvm::StringRef symbol = ProfileName::Split(name).symbol;
  return symbol.starts_with("?") && symbol.contains('@');
}

}  // namespace

absl::StatusOr<Symbols> ExplainMsvc(const Input& input, absl::StatusOr<Symbols> symbols) {
  if (!symbols.ok()) {
    const std::string kind(NamelessKind(input));
    if (!kind.empty()) return FileError(input.name(), kind + "; " + std::string(kOnlyItanium));
  } else if (llvm::any_of(symbols->names, HasMsvcMangling)) {
    symbols->warnings.push_back(input.name() +
                                ": has MSVC's names, which match only their own spelling; " +
                                std::string(kOnlyItanium));
  }
  return symbols;
}

}  // namespace cxxremap
