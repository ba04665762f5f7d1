#include "remap/symbols/bitcode.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "remap/support/llvm_error.h"
#include "remap/support/status.h"
#include "remap/symbols/instrumentation.h"

namespace cxxremap {
namespace {

uint64_t Field(const llvm::Constant* aggregate, unsigned index) {
  const auto* field = llvm::dyn_cast_or_null<llvm::ConstantInt>(
      aggregate != nullptr ? aggregate->getAggregateElement(index) : nullptr);
  return field != nullptr ? field->getLimitedValue() : 0;
}

void CollectRecord(const llvm::Constant* data, const NamesByHash& names, Collector& out) {
  enum : uint8_t { kNameHash = 0, kHash = 1, kCounters = 6, kValueSites = 7, kBitmapBytes = 8 };
  const auto name = names.find(Field(data, kNameHash));
  if (name == names.end()) return;
  InstrumentedRecord record{name->second, Field(data, kHash)};
  record.counters = static_cast<uint32_t>(Field(data, kCounters));
  record.bitmap_bytes = static_cast<uint32_t>(Field(data, kBitmapBytes));
  for (unsigned kind = 0; kind < record.value_sites.size(); ++kind) {
    record.value_sites[kind] =
        static_cast<uint16_t>(Field(data->getAggregateElement(kValueSites), kind));
  }
  out.AddRecord(record);
}

// Returns false if the module is not instrumented.
absl::StatusOr<bool> CollectInstrumentation(const llvm::Module& module, std::string_view file,
                                            Collector& out) {
  NamesByHash names;
  std::vector<const llvm::Constant*> records;
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (!global.hasInitializer()) continue;
    const ProfilingSection section = ClassifySection(global.getSection());
    const auto* bytes = llvm::dyn_cast<llvm::ConstantDataArray>(global.getInitializer());
    if (section == ProfilingSection::kRecords) records.push_back(global.getInitializer());
    if (section == ProfilingSection::kNames && bytes != nullptr) {
      RETURN_IF_ERROR(CollectProfileNames(bytes->getRawDataValues(), file, names, out));
    }
  }
  for (const llvm::Constant* record : records) CollectRecord(record, names, out);
  return !names.empty();
}

void CollectGlobals(const llvm::Module& module, Collector& out) {
  for (const llvm::GlobalValue& global : module.global_values()) {
    const llvm::StringRef name = llvm::GlobalValue::dropLLVMManglingEscape(global.getName());
    if (global.isDeclaration() || global.hasPrivateLinkage() || name.empty() ||
        name.starts_with("llvm.")) {
      continue;
    }
    out.AddName(global.hasLocalLinkage() ? module.getSourceFileName() : "", name);
  }
}

// Returns false if the debug info names no function.
bool CollectInlined(const llvm::Module& module, Collector& out) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  bool found = false;
  for (const llvm::DISubprogram* function : finder.subprograms()) {
    const llvm::StringRef name = function->getLinkageName();
    const llvm::DICompileUnit* unit = function->getUnit();
    if (!function->isDefinition() || unit == nullptr) continue;
    // With line tables alone, a function without a linkage name may well have a mangled one.
    if (name.empty() && unit->getEmissionKind() != llvm::DICompileUnit::FullDebug) continue;
    found = true;
    const llvm::StringRef symbol = name.empty() ? function->getName() : name;
    if (symbol.empty() || module.getNamedValue(symbol) != nullptr) continue;
    out.AddName(function->isLocalToUnit() ? module.getSourceFileName() : "", symbol);
  }
  return found;
}

}  // namespace

absl::Status CollectBitcodeNames(std::string_view bytes, std::string_view file, Collector& out) {
  ASSIGN_OR_RETURN(auto parts, FromLlvm(llvm::getBitcodeModuleList({bytes, file}), file));
  for (llvm::BitcodeModule& part : parts) {
    llvm::LLVMContext context;
    ASSIGN_OR_RETURN(const auto module, FromLlvm(part.getLazyModule(context, false, false), file));
    ASSIGN_OR_RETURN(const bool instrumented, CollectInstrumentation(*module, file, out));
    if (instrumented) continue;
    CollectGlobals(*module, out);
    // Only the bodies of functions say what was inlined into them.
    const bool has_debug_info = !module->debug_compile_units().empty();
    if (has_debug_info) RETURN_IF_ERROR(FromLlvm(module->materializeAll(), file));
    if (!(has_debug_info && CollectInlined(*module, out)) && !module->empty()) {
      out.NoteLackOfInlined();
    }
  }
  return absl::OkStatus();
}

}  // namespace cxxremap
