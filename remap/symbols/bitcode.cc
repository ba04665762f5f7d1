#include "remap/symbols/bitcode.h"

#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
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

uint64_t IntegerOrZero(const llvm::Constant* constant) {
  const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
  return integer != nullptr ? integer->getLimitedValue() : 0;
}

// The fields of a record, with each element of an array as one. A pointer reads as zero.
std::vector<uint64_t> Fields(const llvm::Constant& record) {
  constexpr unsigned kMostElements = 8;
  std::vector<uint64_t> fields;
  for (unsigned i = 0; const llvm::Constant* field = record.getAggregateElement(i); ++i) {
    const auto* array = llvm::dyn_cast<llvm::ArrayType>(field->getType());
    if (array == nullptr) fields.push_back(IntegerOrZero(field));
    for (unsigned j = 0; array != nullptr && j < array->getNumElements() && j < kMostElements;
         ++j) {
      fields.push_back(IntegerOrZero(field->getAggregateElement(j)));
    }
  }
  return fields;
}

// Each layout has another number of fields. Returns null if none has as many as this record.
const instr::RawLayout* ReadFunction(const llvm::Constant& record, instr::RawFunction& function) {
  if (!record.getType()->isStructTy()) return nullptr;
  const std::vector<uint64_t> fields = Fields(record);
  for (const instr::RawLayout& layout : instr::kRawLayouts) {
    size_t taken = 0;
    function = layout.ReadFunction(
        [&](size_t /*size*/) { return ++taken <= fields.size() ? fields[taken - 1] : 0; }, kWord);
    if (taken == fields.size()) return &layout;
  }
  return nullptr;
}

InstrumentationLevel LevelOf(const llvm::Module& module) {
  const llvm::GlobalVariable* version = module.getNamedGlobal("__llvm_profile_raw_version");
  const bool is_ir = version != nullptr && version->hasInitializer() &&
                     (IntegerOrZero(version->getInitializer()) & instr::kIrLevel) != 0;
  return is_ir ? InstrumentationLevel::kIr : InstrumentationLevel::kFrontEnd;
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
  for (const llvm::Constant* record : records) {
    instr::RawFunction function;
    const instr::RawLayout* layout = ReadFunction(*record, function);
    if (layout == nullptr) {
      WarnOfUnknownLayout(file, out);
      break;
    }
    out.NoteLayout(*layout);
    CollectRecord(function, names, out);
  }
  if (!records.empty()) out.NoteLevel(LevelOf(module));
  return !names.empty();
}

void CollectProducers(const llvm::Module& module, Collector& out) {
  const llvm::NamedMDNode* producers = module.getNamedMetadata("llvm.ident");
  if (producers == nullptr) return;
  for (const llvm::MDNode* producer : producers->operands()) {
    for (const llvm::MDOperand& operand : producer->operands()) {
      const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(operand.get());
      if (text != nullptr) out.NoteProducers(text->getString());
    }
  }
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

// The major version of the LLVM that wrote the bitcode, or 0.
unsigned WriterVersion(std::string_view bytes) {
  const std::string writer =
      llvm::expectedToOptional(llvm::getBitcodeProducerString({bytes, ""})).value_or("");
  llvm::StringRef version = writer;
  unsigned major = 0;
  return version.consume_front("LLVM") && !version.consumeInteger(10, major) ? major : 0;
}

std::string TooNew(unsigned writer) {
  return absl::StrFormat("bitcode of LLVM %d, which is newer than this cxxremap's %d", writer,
                         LLVM_VERSION_MAJOR);
}

// Metadata is read last, since that is what a newer LLVM is likeliest to have changed.
absl::Status CollectModule(llvm::BitcodeModule& part, unsigned writer, std::string_view file,
                           Collector& out) {
  llvm::LLVMContext context;
  ASSIGN_OR_RETURN(
      const auto module,
      FromLlvm(part.getLazyModule(context, /*ShouldLazyLoadMetadata=*/true, /*IsImporting=*/false),
               file));
  ASSIGN_OR_RETURN(const bool instrumented, CollectInstrumentation(*module, file, out));
  if (!instrumented) CollectGlobals(*module, out);

  absl::Status details = FromLlvm(module->materializeMetadata(), file);
  if (details.ok()) CollectProducers(*module, out);
  // Only the bodies of functions say what was inlined into them.
  const bool wants_bodies = details.ok() && !instrumented && !module->debug_compile_units().empty();
  if (wants_bodies) details = FromLlvm(module->materializeAll(), file);
  if (!details.ok() && writer <= LLVM_VERSION_MAJOR) return details;
  if (instrumented || module->empty()) return absl::OkStatus();

  if (!details.ok()) {
    out.Warn(file, TooNew(writer) + ", so its debug info cannot name the inlined functions");
  } else if (!wants_bodies || !CollectInlined(*module, out)) {
    out.NoteLackOfInlined();
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CollectBitcodeNames(std::string_view bytes, std::string_view file, Collector& out) {
  ASSIGN_OR_RETURN(auto parts, FromLlvm(llvm::getBitcodeModuleList({bytes, file}), file));
  const unsigned writer = WriterVersion(bytes);
  for (llvm::BitcodeModule& part : parts) {
    const absl::Status status = CollectModule(part, writer, file, out);
    if (status.ok()) continue;
    if (writer <= LLVM_VERSION_MAJOR) return status;
    return FileError(file,
                     TooNew(writer) + "; pass the linked binary, or objects built without LTO");
  }
  return absl::OkStatus();
}

}  // namespace cxxremap
