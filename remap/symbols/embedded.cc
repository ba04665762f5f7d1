#include "remap/symbols/embedded.h"

#include <map>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Base64.h"
#include "remap/names/profile_name.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"
#include "remap/symbols/build_product.h"

namespace cxxremap {
namespace {

std::string StartOfAssembly(std::string_view section) {
  return ".pushsection " + std::string(section) + ",\"\",%progbits\n.ascii \"";
}

constexpr std::string_view kEndOfAssembly = "\\n\"\n.popsection\n";

absl::Status AddEmbedded(llvm::StringRef base64, std::string_view section, const BuildPart& part,
                         CompiledCode& code) {
  const std::string name = part.name + ", section " + std::string(section);
  std::vector<char> bytes;
  RETURN_IF_ERROR(FromLlvm(llvm::decodeBase64(base64, bytes), name));
  code.embedded.push_back(Input::FromBytes({bytes.data(), bytes.size()}, name));
  return absl::OkStatus();
}

absl::Status ReadBitcode(const BuildPart& part, std::string_view section, CompiledCode& code) {
  ASSIGN_OR_RETURN(auto modules,
                   FromLlvm(llvm::getBitcodeModuleList({part.bytes, part.name}), part.name));
  for (llvm::BitcodeModule& each : modules) {
    llvm::LLVMContext context;
    ASSIGN_OR_RETURN(const auto module,
                     FromLlvm(each.getLazyModule(context, /*ShouldLazyLoadMetadata=*/true,
                                                 /*IsImporting=*/false),
                              part.name));
    code.sources.emplace_back(BaseName(module->getSourceFileName()));
    for (const llvm::Function& function : *module) {
      if (!function.isDeclarationForLinker())
        code.functions.push_back({{function.getName().str()}});
    }
    llvm::StringRef rest = module->getModuleInlineAsm();
    while (!(rest = rest.split(StartOfAssembly(section)).second).empty())
      RETURN_IF_ERROR(AddEmbedded(rest.split(kEndOfAssembly).first, section, part, code));
  }
  return absl::OkStatus();
}

absl::Status ReadSymbolTable(const llvm::object::ELFObjectFileBase& object, const BuildPart& part,
                             CompiledCode& code) {
  // By section and address, since each section of an object that is not linked yet starts at 0.
  std::map<std::pair<uint64_t, uint64_t>, CompiledCode::Function> functions;
  for (const llvm::object::ELFSymbolRef symbol : object.symbols()) {
    ASSIGN_OR_RETURN(const llvm::StringRef name, FromLlvm(symbol.getName(), part.name));
    if (symbol.getELFType() == llvm::ELF::STT_FILE) code.sources.emplace_back(BaseName(name));
    if (symbol.getELFType() != llvm::ELF::STT_FUNC || symbol.getSize() == 0) continue;
    ASSIGN_OR_RETURN(const auto section, FromLlvm(symbol.getSection(), part.name));
    ASSIGN_OR_RETURN(const uint64_t address, FromLlvm(symbol.getValue(), part.name));
    if (section == object.section_end()) continue;
    CompiledCode::Function& function = functions[{section->getIndex(), address}];
    function.symbols.push_back(name.str());
    function.bytes = symbol.getSize();
  }
  for (auto& [place, function] : functions) code.functions.push_back(std::move(function));
  return absl::OkStatus();
}

absl::Status ReadObject(const BuildPart& part, std::string_view section, CompiledCode& code) {
  const auto* object = llvm::dyn_cast<llvm::object::ELFObjectFileBase>(part.object);
  if (object == nullptr) return FileError(part.name, "not ELF, which alone the plugin writes to");
  for (const llvm::object::SectionRef each : object->sections()) {
    ASSIGN_OR_RETURN(const llvm::StringRef name, FromLlvm(each.getName(), part.name));
    if (name != llvm::StringRef(section)) continue;
    ASSIGN_OR_RETURN(const llvm::StringRef lines, FromLlvm(each.getContents(), part.name));
    for (const llvm::StringRef line : llvm::split(lines, '\n')) {
      if (!line.empty()) RETURN_IF_ERROR(AddEmbedded(line, section, part, code));
    }
  }
  return ReadSymbolTable(*object, part, code);
}

}  // namespace

std::string AssemblyToEmbed(std::string_view section, std::string_view bytes) {
  return StartOfAssembly(section) + llvm::encodeBase64(bytes) + std::string(kEndOfAssembly);
}

absl::StatusOr<CompiledCode> ReadCompiledCode(const Input& input, std::string_view section) {
  if (!IsBuildProduct(input.bytes()))
    return FileError(input.name(), "not an executable, a library or an object file");
  CompiledCode code;
  RETURN_IF_ERROR(ForEachPart(input, [&](const BuildPart& part) {
    return part.object != nullptr ? ReadObject(part, section, code)
                                  : ReadBitcode(part, section, code);
  }));
  return code;
}

}  // namespace cxxremap
