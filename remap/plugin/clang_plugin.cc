// All that depends on clang's internals, compiled once for each major version.
//
// The plugin points the pass that reads the profile at a file in memory. Just before that pass
// runs, it fills the file with a profile made for the module at hand. The pass itself is clang's
// own.

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/CommandLine.h"
#include "remap/plugin/engine.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace cxxremap::plugin {
namespace {

// Runs before anything here touches LLVM, whose types are laid out otherwise in another version.
__attribute__((constructor(101))) void RefuseOtherClangs() {
  unsigned major = 0;
  using GetVersion = void (*)(unsigned*, unsigned*, unsigned*);
  if (void* get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion")) {  // Since LLVM 16.
    reinterpret_cast<GetVersion>(get_version)(&major, nullptr, nullptr);
  }
  if (major == LLVM_VERSION_MAJOR) return;
  const std::string host = major == 0 ? "an older one" : "clang " + std::to_string(major);
  std::fprintf(stderr,
               "error: this cxxremap plugin is for clang %d, not %s; get the flags for this "
               "compiler with `cxxremap flags --compiler CXX`, or use `cxxremap convert`\n",
               LLVM_VERSION_MAJOR, host.c_str());
  std::_Exit(1);
}

// NOLINTNEXTLINE(cert-err58-cpp)
llvm::cl::list<std::string> rule_files("cxxremap-rules", llvm::cl::value_desc("file"),
                                       llvm::cl::desc("Remap the profile with these rules"));

// PassBuilder keeps the profile's path to itself, but an explicit instantiation may name any
// member.
std::optional<llvm::PGOOptions>& PgoOptionsOf(llvm::PassBuilder& builder);

template <std::optional<llvm::PGOOptions> llvm::PassBuilder::* kMember>
struct PgoOptionsAccess {
  friend std::optional<llvm::PGOOptions>& PgoOptionsOf(llvm::PassBuilder& builder) {
    return builder.*kMember;
  }
};
template struct PgoOptionsAccess<&llvm::PassBuilder::PGOOpt>;

std::string ProfileNameOf(const llvm::Function& function) {
#if LLVM_VERSION_MAJOR >= 18
  return llvm::getIRPGOFuncName(function);
#else
  std::string name = llvm::getPGOFuncName(function);
  const size_t symbol = llvm::GlobalValue::dropLLVMManglingEscape(function.getName()).size();
  if (name.size() > symbol) name[name.size() - symbol - 1] = ';';
  return name;
#endif
}

ModuleNames NamesOf(const llvm::Module& module) {
  ModuleNames names;
  names.clang_version = LLVM_VERSION_MAJOR;
  const auto* option = llvm::cl::getRegisteredOptions().lookup("do-comdat-renaming");
  names.renames_comdats = option != nullptr && option->getNumOccurrences() > 0;
  for (const llvm::Function& function : module) {
    if (function.isIntrinsic() || !function.hasName()) continue;
    (function.isDeclaration() ? names.others : names.defined).push_back(ProfileNameOf(function));
  }
  for (const llvm::GlobalVariable& variable : module.globals()) {
    const llvm::StringRef name = variable.getName();
    if (!name.starts_with("_ZTV") && !name.starts_with("_ZTC")) continue;
    // getPGOName() would leave a new kind of metadata in the bitcode.
    const std::string file = variable.hasLocalLinkage() ? module.getSourceFileName() + ";" : "";
    names.others.push_back(file + name.str());
  }
  return names;
}

const llvm::Module* ModuleOf(const llvm::Any& unit) {
  const auto* const module = llvm::any_cast<const llvm::Module*>(&unit);
  return module == nullptr ? nullptr : *module;
}

void Report(const llvm::Module& module, const std::string& message,
            llvm::DiagnosticSeverity severity = llvm::DS_Error) {
  module.getContext().diagnose(llvm::DiagnosticInfoPGOProfile(nullptr, message, severity));
}

// Stands in for the profile during one compile.
class StandIn {
 public:
  explicit StandIn(std::string profile) : profile_(std::move(profile)) {}
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { close(file_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

  // Returns false after reporting an error.
  bool FillFor(const llvm::Module& module) const {
    ModuleProfile made =
        ProfileForModule(profile_, {rule_files.begin(), rule_files.end()}, NamesOf(module));
    if (made.error.empty()) {
      std::error_code error;
      llvm::raw_fd_ostream out(path(), error);
      if (!error) (out << made.bytes).flush();
      if (!error) error = out.error();
      out.clear_error();
      if (error) made.error = path() + ": " + error.message();
    }
    if (!made.error.empty()) Report(module, made.error);
    return made.error.empty();
  }

 private:
  const std::string profile_;
  const int file_ = memfd_create("cxxremap", MFD_CLOEXEC);
};

void ReportOnce(llvm::PassInstrumentationCallbacks& callbacks, const char* message,
                llvm::DiagnosticSeverity severity) {
  callbacks.registerBeforeNonSkippedPassCallback(
      [message, severity](llvm::StringRef /*pass*/, const llvm::Any& unit) mutable {
        const llvm::Module* module = message == nullptr ? nullptr : ModuleOf(unit);
        if (module != nullptr) Report(*module, std::exchange(message, nullptr), severity);
      });
}

void Register(llvm::PassBuilder& builder) {
  llvm::PassInstrumentationCallbacks* const callbacks = builder.getPassInstrumentationCallbacks();
  if (rule_files.empty() || callbacks == nullptr) return;  // As when a linker loads it.
  std::optional<llvm::PGOOptions>& options = PgoOptionsOf(builder);
  if (!options || (options->Action != llvm::PGOOptions::IRUse &&
                   options->Action != llvm::PGOOptions::SampleUse)) {
    return ReportOnce(*callbacks,
                      "the cxxremap plugin needs an IR or sample profile. clang applies a "
                      "front-end profile before any plugin runs; rename that ahead of the build "
                      "with `cxxremap convert`",
                      llvm::DS_Error);
  }
  if (!options->MemoryProfile.empty()) {
    ReportOnce(*callbacks,
               "the cxxremap plugin does not remap MemProf data; use `cxxremap convert` for that",
               llvm::DS_Warning);
  }

  const auto stand_in = std::make_shared<StandIn>(options->ProfileFile);
  options->ProfileFile = stand_in->path();
  options->ProfileRemappingFile.clear();
  // With a context-sensitive profile, the first of these runs twice.
  callbacks->registerShouldRunOptionalPassCallback(
      [stand_in, sound = true](llvm::StringRef pass, const llvm::Any& unit) mutable {
        if (pass != "PGOInstrumentationUse" && pass != "SampleProfileLoaderPass") return true;
        const llvm::Module* module = ModuleOf(unit);
        sound = sound && module != nullptr && stand_in->FillFor(*module);
        return sound;
      });
}

}  // namespace
}  // namespace cxxremap::plugin

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cxxremap", LLVM_VERSION_STRING, cxxremap::plugin::Register};
}
