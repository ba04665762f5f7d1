#include "remap/symbols/debug_info.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

namespace cxxremap {
namespace {

namespace dwarf = llvm::dwarf;

std::string_view OrEmpty(const char* text) { return text != nullptr ? text : ""; }

bool HasCode(const llvm::DWARFDie& die) {
  return die.getTag() == dwarf::DW_TAG_subprogram &&
         die.find({dwarf::DW_AT_low_pc, dwarf::DW_AT_ranges, dwarf::DW_AT_inline}).has_value();
}

// With -gline-tables-only, a unit has no types and marks none of its own functions as external.
bool DescribesLinkage(llvm::DWARFUnit& unit) {
  return llvm::any_of(unit.dies(), [&unit](const llvm::DWARFDebugInfoEntry& entry) {
    const llvm::DWARFDie die(&unit, &entry);
    return dwarf::isType(die.getTag()) || (HasCode(die) && die.find(dwarf::DW_AT_external));
  });
}

// "Mix<int>" gives "3Mix". Empty for an operator, or for what has no name.
std::string MangledIdentifier(const llvm::DWARFDie& die) {
  const llvm::StringRef name = llvm::StringRef(die.getShortName()).split('<').first;
  if (name.empty() && die.getTag() == dwarf::DW_TAG_namespace) return "12_GLOBAL__N_1";
  const bool is_identifier = !name.empty() && name != "operator" && llvm::all_of(name, [](char c) {
    return llvm::isAlnum(c) || c == '_';
  });
  return is_identifier ? std::to_string(name.size()) + name.str() : "";
}

// A symbol with the function's scope and name, and without its parameters or template arguments.
std::string StandInFor(llvm::DWARFDie die) {
  if (const llvm::DWARFDie declaration =
          die.getAttributeValueAsReferencedDie(dwarf::DW_AT_specification)) {
    die = declaration;
  }
  std::string scopes;
  for (llvm::DWARFDie scope = die.getParent(); scope && scope.getParent();
       scope = scope.getParent()) {
    const std::string identifier = MangledIdentifier(scope);
    if (identifier.empty()) return "";
    scopes.insert(0, identifier);
  }
  std::string own = MangledIdentifier(die);
  if (die.getParent() && dwarf::isType(die.getParent().getTag())) {
    if (own == MangledIdentifier(die.getParent())) own = "C2";
    if (llvm::StringRef(die.getShortName()).starts_with("~")) own = "D2";
  }
  if (own.empty()) return "";
  return scopes.empty() ? "_Z" + own + "v" : "_ZN" + scopes + own + "Ev";
}

}  // namespace

DebugInfo::DebugInfo(const llvm::object::ObjectFile& object)
    : relocatable_(object.isRelocatableObject()) {
  const auto note = [this](llvm::Error error) {
    const std::string message = llvm::toString(std::move(error));
    if (problem_.empty()) problem_ = message.substr(0, message.find('\n'));
  };
  context_ = llvm::DWARFContext::create(
      object, llvm::DWARFContext::ProcessDebugRelocations::Process, nullptr, "", note, note);
  for (const auto& unit : context_->compile_units()) {
    const llvm::DWARFDie root = unit->getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/false);
    if (!root.isValid()) continue;
    if (unit->getDWOId() && root.getDwarfUnit() == unit.get() && problem_.empty()) {
      problem_ = "a .dwo file is missing";
    }
    ReadUnit(root);
  }
}

DebugInfo::~DebugInfo() = default;

void DebugInfo::ReadUnit(const llvm::DWARFDie& unit) {
  const std::string_view file = files_.emplace_back(OrEmpty(unit.getShortName()));
  const bool describes_linkage = DescribesLinkage(*unit.getDwarfUnit());
  const bool is_cxx = dwarf::isCPlusPlus(
      static_cast<dwarf::SourceLanguage>(dwarf::toUnsigned(unit.find(dwarf::DW_AT_language), 0)));
  const bool by_gcc = dwarf::toStringRef(unit.find(dwarf::DW_AT_producer)).starts_with("GNU");

  for (const llvm::DWARFDebugInfoEntry& entry : unit.getDwarfUnit()->dies()) {
    const llvm::DWARFDie die(unit.getDwarfUnit(), &entry);
    if (!HasCode(die)) continue;
    DebugFunction& function = functions_.emplace_back();
    function.symbol = OrEmpty(die.getLinkageName());
    function.short_name = OrEmpty(die.getShortName());
    function.line = static_cast<uint32_t>(die.getDeclLine());
    // After link-time optimisation, a function's code may lie in another unit than its source.
    const llvm::DWARFDie origin =
        die.getAttributeValueAsReferencedDie(dwarf::DW_AT_abstract_origin);
    function.file = origin ? OrEmpty(origin.getDwarfUnit()->getUnitDIE().getShortName()) : file;

    const bool external = die.findRecursively(dwarf::DW_AT_external).has_value();
    if (external) {
      function.linkage = Linkage::kExternal;
    } else if (describes_linkage) {
      function.linkage = Linkage::kLocal;
    }
    // No linkage name means that the symbol is not mangled, unless the compiler left it out: GCC
    // does for local functions, and clang when it writes line tables alone.
    const bool left_out = is_cxx && (by_gcc ? !external : !describes_linkage && function.line == 0);
    if (function.symbol.empty() && !left_out) function.symbol = function.short_name;
    if (!by_gcc || external) continue;
    function.defining_file =
        die.getDeclFile(llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath);
    function.is_inlined = die.find(dwarf::DW_AT_inline).has_value();
    if (function.is_inlined && function.symbol.empty()) function.stand_in = StandInFor(die);
  }
}

std::string_view DebugInfo::FileAt(uint64_t address) const {
  // Every section of an object file starts at address 0.
  if (relocatable_) return files_.size() == 1 ? files_.front() : "";
  llvm::DWARFCompileUnit* unit = context_->getCompileUnitForCodeAddress(address);
  return unit != nullptr ? OrEmpty(unit->getNonSkeletonUnitDIE().getShortName()) : "";
}

}  // namespace cxxremap
