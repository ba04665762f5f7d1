#include "remap/plugin/module_ir.h"

#include <cstring>
#include <memory>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace cxxremap::plugin {
namespace {

// Null if this clang has no such option.
llvm::cl::opt<bool>* BooleanOption(llvm::StringRef name) {
  return static_cast<llvm::cl::opt<bool>*>(llvm::cl::getRegisteredOptions().lookup(name));
}

bool IsOn(llvm::StringRef name) {
  const llvm::cl::opt<bool>* option = BooleanOption(name);
  return option != nullptr && option->getValue();
}

// Spells names as an instrumentation profile does.
class ProfileNames {
 public:
  // Options decide how much of its path a local name has. LLVM is asked about a function in another
  // context, since asking registers a kind of metadata, which would show in the bitcode.
  explicit ProfileNames(const llvm::Module& module) {
    llvm::LLVMContext context;
    llvm::Module scratch(module.getSourceFileName(), context);
    const llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                               llvm::GlobalValue::InternalLinkage, "f", scratch);
    file_ = llvm::StringRef(llvm::getPGOFuncName(*function)).drop_back(std::strlen(":f"));
  }

  std::string Of(const llvm::GlobalValue& value) const {
    const llvm::StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(value.getName());
    return (value.hasLocalLinkage() ? file_ + ";" : "") + symbol.str();
  }

 private:
  std::string file_;
};

// Module::debug_compile_units() skips those that only track locations.
llvm::DICompileUnit* CompileUnitOf(const llvm::Module& module) {
  const llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
  if (units == nullptr || units->getNumOperands() == 0) return nullptr;
  return llvm::cast<llvm::DICompileUnit>(units->getOperand(0));
}

class IrHasher {
 public:
  void Add(const llvm::Function& function, llvm::StringRef name) {
    numbers_.clear();
    for (const llvm::Argument& argument : function.args()) NumberOf(argument);
    Add(name);
    for (const llvm::BasicBlock& block : function) {
      Add(NumberOf(block));
      for (const llvm::Instruction& instruction : block) {
        if (instruction.isDebugOrPseudoInst()) continue;
        Add(NumberOf(instruction));
        Add(instruction.getOpcode());
        if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction))
          Add(comparison->getPredicate());
        for (const llvm::Value* operand : instruction.operands()) AddOperand(*operand);
        // From release 22 on, the values of the cases are no operands.
        if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
          for (const auto& each : choice->cases()) AddOperand(*each.getCaseValue());
        }
      }
    }
  }

  void AddLines(const llvm::Function& function) {
    if (const llvm::DISubprogram* subprogram = function.getSubprogram()) Add(subprogram->getLine());
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* location = instruction.getDebugLoc();
      if (location == nullptr || instruction.isDebugOrPseudoInst()) continue;
      Add(uint64_t{location->getLine()} << 32 | location->getDiscriminator());
    }
  }

  // A vtable or a table of handlers says which functions may be called through a pointer.
  void Add(const llvm::GlobalVariable& variable) {
    if (variable.hasInitializer() && !variable.getName().starts_with("llvm."))
      AddOperand(*variable.getInitializer());
  }

  uint64_t Finish() const {
    return llvm::xxh3_64bits(
        {reinterpret_cast<const uint8_t*>(words_.data()), words_.size() * sizeof(uint64_t)});
  }

 private:
  void Add(uint64_t word) { words_.push_back(word); }
  void Add(llvm::StringRef text) { Add(llvm::xxh3_64bits(text)); }

  uint64_t NumberOf(const llvm::Value& value) {
    return numbers_.try_emplace(&value, numbers_.size()).first->second;
  }

  void AddOperand(const llvm::Value& value) {
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
      Add(integer->getValue().getRawData()[0]);
    } else if (llvm::isa<llvm::ConstantFP>(value)) {
      // APFloat refers to variables that other releases lack, and such a clang could then not load
      // the plugin far enough to be told that it is the wrong one.
      std::string text;
      llvm::raw_string_ostream out(text);
      value.printAsOperand(out, /*PrintType=*/false);
      Add(text);
    } else if (llvm::isa<llvm::GlobalValue>(value)) {
      Add(value.getName());
    } else if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) {
      for (const llvm::Value* operand : constant->operands()) AddOperand(*operand);
    } else {
      Add(NumberOf(value));
    }
  }

  std::vector<uint64_t> words_ = {LLVM_VERSION_MAJOR};
  llvm::DenseMap<const llvm::Value*, uint64_t> numbers_;  // In the order of first mention.
};

// Runs clang's own pass, so the hashes and counters are the ones that clang will look for.
void Instrument(llvm::Module& module, const std::vector<std::string>& options) {
  std::vector<llvm::cl::opt<bool>*> turned_on;
  for (const std::string& name : options) {
    llvm::cl::opt<bool>* option = BooleanOption(name);
    if (option != nullptr && !option->getValue()) turned_on.emplace_back(option)->setValue(true);
  }
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::PGOInstrumentationGen().run(module, modules);
  for (llvm::cl::opt<bool>* option : turned_on) option->setValue(false);
}

// Leaves the metadata that an outline reads. Printing the rest, above all the types of -g, would
// take longer than everything else.
void DropOtherMetadata(llvm::Module& module) {
  while (!module.named_metadata_empty()) module.eraseNamedMetadata(&*module.named_metadata_begin());
  for (llvm::GlobalVariable& variable : module.globals()) variable.clearMetadata();
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) function.clearMetadata();
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
#if LLVM_VERSION_MAJOR >= 19
      each.dropDbgRecords();
#endif
      each.dropUnknownNonDebugMetadata({llvm::LLVMContext::MD_prof});
      if (each.isDebugOrPseudoInst()) each.eraseFromParent();
    }
  }
}

// A loop's ID, or a property in it, as clang would have made it without locations.
llvm::MDNode* WithoutLocations(llvm::MDNode& node) {
  const bool is_id = node.getNumOperands() > 0 && node.getOperand(0) == &node;
  if (node.isDistinct() && !is_id) return &node;  // An access group.
  llvm::SmallVector<llvm::Metadata*> operands;
  for (llvm::Metadata* operand : node.operands()) {
    auto* inner = llvm::dyn_cast_or_null<llvm::MDNode>(operand);
    if (llvm::isa_and_nonnull<llvm::DILocation>(operand)) continue;
    operands.push_back(inner != nullptr && inner != &node ? WithoutLocations(*inner) : operand);
  }
  if (!is_id) return llvm::MDNode::get(node.getContext(), operands);
  llvm::MDNode* id = llvm::MDNode::getDistinct(node.getContext(), operands);
  id->replaceOperandWith(0, id);
  return id;
}

// Locations change loop IDs in two ways. Every loop gets one, and since some blocks are not merged
// if they have one, that would change the function's hash. And the inliner gives each copy of a
// loop an ID of its own. So each ID keeps a last property with the one that RestoreLoopId() puts
// back.
constexpr llvm::StringLiteral kPlainLoopId = "cxxremap.loop";

void PrepareLoopIds(llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  llvm::DenseMap<llvm::MDNode*, llvm::MDNode*> prepared;
  for (llvm::BasicBlock& block : function) {
    llvm::MDNode* id = block.back().getMetadata(llvm::LLVMContext::MD_loop);
    if (id == nullptr) continue;
    const auto [entry, is_new] = prepared.try_emplace(id);
    llvm::MDNode* plain = is_new ? WithoutLocations(*id) : nullptr;
    if (plain != nullptr && plain->getNumOperands() > 1) {
      llvm::SmallVector<llvm::Metadata*> operands(plain->operands());
      operands.push_back(
          llvm::MDNode::get(context, {llvm::MDString::get(context, kPlainLoopId), plain}));
      entry->second = llvm::MDNode::getDistinct(context, operands);
      entry->second->replaceOperandWith(0, entry->second);
    }
    block.back().setMetadata(llvm::LLVMContext::MD_loop, entry->second);
  }
}

void RestoreLoopId(llvm::Instruction& jump) {
  llvm::MDNode* id = jump.getMetadata(llvm::LLVMContext::MD_loop);
  if (const llvm::MDNode* property = llvm::findOptionMDForLoopID(id, kPlainLoopId))
    jump.setMetadata(llvm::LLVMContext::MD_loop, llvm::cast<llvm::MDNode>(property->getOperand(1)));
}

void DropModuleFlag(llvm::Module& module, llvm::StringRef key) {
  llvm::NamedMDNode& flags = *module.getOrInsertModuleFlagsMetadata();
  const std::vector<llvm::MDNode*> all(flags.op_begin(), flags.op_end());
  flags.clearOperands();
  for (llvm::MDNode* flag : all) {
    if (llvm::cast<llvm::MDString>(flag->getOperand(1))->getString() != key) flags.addOperand(flag);
  }
}

}  // namespace

Module Describe(const llvm::Module& module) {
  const ProfileNames names(module);
  Module described;
  for (const llvm::Function& function : module) {
    if (function.isIntrinsic() || !function.hasName()) continue;
    const std::string name = names.Of(function);
    (function.isDeclaration() ? described.others : described.defined).push_back(name);
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      described.exported.push_back(name);
  }
  for (const llvm::GlobalVariable& variable : module.globals()) {
    const llvm::StringRef name = variable.getName();
    if (name.starts_with("_ZTV") || name.starts_with("_ZTC"))
      described.others.push_back(names.Of(variable));
  }
  described.source = module.getSourceFileName();
  if (const llvm::DICompileUnit* unit = CompileUnitOf(module)) {
    described.mapped_source = unit->getFilename();
    described.mapped_directory = unit->getDirectory();
  }
  described.clang_version = LLVM_VERSION_MAJOR;
  described.is_elf = llvm::Triple(module.getTargetTriple()).isOSBinFormatELF();
  described.renames_comdats = IsOn("do-comdat-renaming");
  described.profiles_vtables = IsOn("enable-vtable-value-profiling");
  return described;
}

uint64_t DigestOfIr(const llvm::Module& module, bool for_samples) {
  const ProfileNames names(module);
  IrHasher hasher;
  for (const llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    hasher.Add(function, names.Of(function));
    if (for_samples) hasher.AddLines(function);
  }
  for (const llvm::GlobalVariable& variable : module.globals()) hasher.Add(variable);
  return hasher.Finish();
}

void SourceLocations::Start(llvm::Module& module, bool are_needed) {
  llvm::LLVMContext& context = module.getContext();
  const bool makes_remarks = context.getDiagHandlerPtr()->isAnyRemarkEnabled() ||
                             context.getLLVMRemarkStreamer() != nullptr;
  only_for_us_ = !are_needed && !makes_remarks && CompileUnitOf(module) != nullptr &&
                 module.debug_compile_units().empty();
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.getSubprogram() == nullptr) continue;
    symbols_[function.getSubprogram()] = function.getName();
    if (only_for_us_) PrepareLoopIds(function);
  }
}

std::string SourceLocations::Print(const llvm::Module& module, bool for_samples,
                                   const std::vector<std::string>& options) const {
  // In the copy, each subprogram has its symbol and nothing that leads on to types.
  llvm::ValueToValueMapTy copies;
  for (const auto& [subprogram, symbol] : symbols_) {
    copies.MD()[subprogram].reset(llvm::DISubprogram::getDistinct(
        module.getContext(), /*Scope=*/nullptr, subprogram->getName(), symbol,
        subprogram->getFile(), subprogram->getLine(), /*Type=*/nullptr, subprogram->getScopeLine(),
        /*ContainingType=*/nullptr, /*VirtualIndex=*/0, /*ThisAdjustment=*/0,
        llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition, /*Unit=*/nullptr));
  }
  if (llvm::DICompileUnit* unit = CompileUnitOf(module)) copies.MD()[unit].reset(unit);
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module, copies);
  copies.clear();  // It would otherwise follow each change to the copy.
  if (!for_samples) Instrument(*copy, options);
  DropOtherMetadata(*copy);
  std::string text;
  llvm::raw_string_ostream out(text);
  copy->print(out, nullptr);
  return text;
}

void SourceLocations::Finish(llvm::Module& module) const {
  if (!only_for_us_) return;
  // StripDebugInfo() would leave a new kind of metadata in the bitcode.
  for (llvm::Function& function : module) {
    function.setSubprogram(nullptr);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      instruction.setDebugLoc({});
      RestoreLoopId(instruction);
    }
  }
  for (llvm::GlobalVariable& variable : module.globals())
    variable.eraseMetadata(llvm::LLVMContext::MD_dbg);  // clang 21 describes vtables regardless.
  module.eraseNamedMetadata(module.getOrInsertNamedMetadata("llvm.dbg.cu"));
  DropModuleFlag(module, "Debug Info Version");
}

}  // namespace cxxremap::plugin
