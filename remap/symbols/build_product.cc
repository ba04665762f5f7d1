#include "remap/symbols/build_product.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/MachOUniversal.h"
#include "llvm/Object/ObjectFile.h"
#include "remap/support/llvm_error.h"
#include "remap/support/signals.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using Visitor = absl::FunctionRef<absl::Status(const BuildPart&)>;

// Nesting needs a limit, since a thin archive can list itself. An archive in a universal binary is
// two levels deep.
constexpr int kMaxNesting = 4;

absl::Status Visit(std::string_view bytes, const std::string& name, int nesting, Visitor visit);

absl::Status VisitMember(const llvm::object::Archive::Child& member, const std::string& archive,
                         int nesting, Visitor visit) {
  ASSIGN_OR_RETURN(const llvm::StringRef member_name, FromLlvm(member.getName(), archive));
  const std::string name = archive + "(" + member_name.str() + ")";
  ASSIGN_OR_RETURN(const llvm::StringRef bytes, FromLlvm(member.getBuffer(), name));
  // LLVM notices a member that runs past the end only when it steps to the next.
  const llvm::object::Archive& parent = *member.getParent();
  if (!parent.isThin() && member.getDataOffset() + bytes.size() > parent.getData().size()) {
    return FileError(name, "the archive is cut short");
  }
  // Archives also hold files that are not code.
  return IsBuildProduct(bytes) ? Visit(bytes, name, nesting, visit) : absl::OkStatus();
}

absl::Status VisitArchive(std::string_view bytes, const std::string& name, int nesting,
                          Visitor visit) {
  ASSIGN_OR_RETURN(const auto archive,
                   FromLlvm(llvm::object::Archive::create({bytes, name}), name));
  absl::Status status;
  llvm::Error error = llvm::Error::success();
  for (const llvm::object::Archive::Child& member : archive->children(error)) {
    status = VisitMember(member, name, nesting, visit);
    if (!status.ok()) break;
  }
  status.Update(FromLlvm(std::move(error), name));
  return status;
}

absl::Status Visit(std::string_view bytes, const std::string& name, int nesting, Visitor visit) {
  if (nesting > kMaxNesting) return FileError(name, "archives are nested too deeply");
  const ReadingWithLlvm reading(name);
  const llvm::file_magic magic = llvm::identify_magic(bytes);
  if (magic == llvm::file_magic::bitcode) return visit({name, bytes});
  if (magic == llvm::file_magic::archive) return VisitArchive(bytes, name, nesting + 1, visit);
  if (magic == llvm::file_magic::macho_universal_binary) {
    ASSIGN_OR_RETURN(const auto universal,
                     FromLlvm(llvm::object::MachOUniversalBinary::create({bytes, name}), name));
    for (const auto& slice : universal->objects()) {
      RETURN_IF_ERROR(Visit(llvm::StringRef(bytes).substr(slice.getOffset(), slice.getSize()),
                            name + "(" + slice.getArchFlagName() + ")", nesting + 1, visit));
    }
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto object,
                   FromLlvm(llvm::object::ObjectFile::createObjectFile({bytes, name}), name));
  return visit({name, bytes, object.get()});
}

}  // namespace

bool IsBuildProduct(std::string_view bytes) {
  switch (llvm::identify_magic(bytes)) {
    case llvm::file_magic::archive:
    case llvm::file_magic::bitcode:
    case llvm::file_magic::coff_object:
    case llvm::file_magic::pecoff_executable:
    case llvm::file_magic::macho_object:
    case llvm::file_magic::macho_executable:
    case llvm::file_magic::macho_dynamically_linked_shared_lib:
    case llvm::file_magic::macho_bundle:
    case llvm::file_magic::macho_kext_bundle:
    case llvm::file_magic::macho_dsym_companion:
    case llvm::file_magic::macho_universal_binary:
    case llvm::file_magic::wasm_object:
      return true;
    default:
      return bytes.substr(0, 4) == "\177ELF";
  }
}

absl::Status ForEachPart(const Input& input, Visitor visit) {
  return Visit(input.bytes(), input.name(), 0, visit);
}

}  // namespace cxxremap
