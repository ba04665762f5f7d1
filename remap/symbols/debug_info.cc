#include "remap/symbols/debug_info.h"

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
  }
}

std::string_view DebugInfo::FileAt(uint64_t address) const {
  // Every section of an object file starts at address 0.
  if (relocatable_) return files_.size() == 1 ? files_.front() : "";
  llvm::DWARFCompileUnit* unit = context_->getCompileUnitForCodeAddress(address);
  return unit != nullptr ? OrEmpty(unit->getNonSkeletonUnitDIE().getShortName()) : "";
}

}  // namespace cxxremap
