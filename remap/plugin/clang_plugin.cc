// Where the plugin steps into clang's passes. This and module_ir.cc are all that depends on clang's
// internals, and are compiled once for each major version.
//
// To record, it outlines the module just before clang instruments it, or where it reads samples.
//
// To repair, it points the pass that reads the profile at a file in memory. Just before that pass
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
#include <vector>

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "remap/plugin/engine.h"
#include "remap/plugin/module_ir.h"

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

// NOLINTBEGIN(cert-err58-cpp)
llvm::cl::opt<bool> records("cxxremap-record",
                            llvm::cl::desc("Leave the module's outline in its object"));
llvm::cl::opt<bool> records_for_samples(
    "cxxremap-record-for-samples", llvm::cl::desc("The same, in a build that is to be sampled"));
llvm::cl::opt<std::string> outline_file("cxxremap-outline", llvm::cl::value_desc("file"),
                                        llvm::cl::desc("The outline of the profiled build"));
llvm::cl::list<std::string> rule_files("cxxremap-rules", llvm::cl::value_desc("file"),
                                       llvm::cl::desc("Remap the profile with these rules"));
// NOLINTEND(cert-err58-cpp)

// As in -Rpass=cxxremap.
constexpr char kPassName[] = "cxxremap";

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

// Null for a smaller unit. Callbacks get the module as const, since they are not to make an
// analysis stale. Ours change only locations and inline assembly, which no analysis depends on.
llvm::Module* ModuleOf(const llvm::Any& unit) {
  const auto* const module = llvm::any_cast<const llvm::Module*>(&unit);
  return module == nullptr ? nullptr : const_cast<llvm::Module*>(*module);
}

void Report(const llvm::Module& module, const std::string& message,
            llvm::DiagnosticSeverity severity) {
  module.getContext().diagnose(llvm::DiagnosticInfoPGOProfile(nullptr, message, severity));
}

// A file in memory, which stands in for the profile.
class StandIn {
 public:
  StandIn() = default;
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { close(file_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

  // Returns a message if that fails.
  std::string Fill(const std::string& bytes) const {
    std::error_code error;
    llvm::raw_fd_ostream out(path(), error);
    if (!error) (out << bytes).flush();
    if (!error) error = out.error();
    out.clear_error();
    return error ? path() + ": " + error.message() : "";
  }

 private:
  const int file_ = memfd_create("cxxremap", MFD_CLOEXEC);
};

// The plugin's part in one compile.
class Compile {
 public:
  explicit Compile(std::optional<llvm::PGOOptions>& options) {
    if (!options) return;
    action_ = options->Action;
    has_memprof_ = !options->MemoryProfile.empty();
    if (!Repairs()) return;
    files_ = {std::exchange(options->ProfileFile, stand_in_.path()),
              {rule_files.begin(), rule_files.end()},
              outline_file};
    options->ProfileRemappingFile.clear();
  }

  // Returns whether the pass is to run. `module` is null if it runs on a smaller unit.
  bool BeforePass(llvm::StringRef pass, llvm::Module* module) {
    if (module == nullptr) return true;
    if (!std::exchange(has_started_, true)) Start(*module);
    if (pass == "PGOInstrumentationGen" && records && action_ == llvm::PGOOptions::IRInstr &&
        !std::exchange(has_outlined_, true)) {
      Apply(RecordOutline(DescribeWithIr(*module, /*for_samples=*/false)), *module);
    }
    // Without a sample profile there is no loader, and the second of these comes in its place.
    if ((pass == "SampleProfileLoaderPass" || pass == "OpenMPOptPass") &&
        std::exchange(is_to_record_for_samples_, false)) {
      Apply(RecordOutline(DescribeWithIr(*module, /*for_samples=*/true)), *module);
    }
    if ((pass != "PGOInstrumentationUse" && pass != "SampleProfileLoaderPass") || !Repairs())
      return true;
    // A context-sensitive profile is read a second time, after inlining. No outline shows that
    // stage, so what was made with one serves both times.
    if (is_sound_ && !has_outlined_) FillStandIn(*module);
    return is_sound_;
  }

 private:
  static bool HasFiles() { return !rule_files.empty() || !outline_file.empty(); }

  bool UsesSamples() const { return action_ == llvm::PGOOptions::SampleUse; }
  bool Repairs() const {
    return HasFiles() && (action_ == llvm::PGOOptions::IRUse || UsesSamples());
  }

  void Start(llvm::Module& module) {
    // Bitcode that has had its profile, as in ThinLTO's back end, is past the stage of an outline.
    const bool has_summary = module.getProfileSummary(/*IsCS=*/false) != nullptr;
    if (has_summary && module.getModuleIdentifier() != module.getSourceFileName()) {
      files_.outline.clear();
      return;
    }
    // A source may also opt out of its project's profile, with -fno-profile-use.
    if (HasFiles() && !Repairs() && has_summary) {
      Report(module,
             "the cxxremap plugin needs an IR or sample profile. clang applies a front-end profile "
             "before any plugin runs; rename that ahead of the build with `cxxremap convert`",
             llvm::DS_Error);
    }
    if (Repairs() && has_memprof_) {
      Report(module,
             "the cxxremap plugin does not remap MemProf data; use `cxxremap convert` for that",
             llvm::DS_Warning);
    }
    is_to_record_for_samples_ = records_for_samples;
    if (!records && !records_for_samples && outline_file.empty()) return;
    locations_.Start(module, /*are_needed=*/UsesSamples() || records_for_samples);
    if (action_ == llvm::PGOOptions::NoAction) locations_.Finish(module);
  }

  Module DescribeWithIr(const llvm::Module& module, bool for_samples) const {
    Module described = Describe(module);
    described.ir_digest = DigestOfIr(module, for_samples);
    described.is_for_samples = for_samples;
    described.print = [this, &module, for_samples](const std::vector<std::string>& options) {
      return locations_.Print(module, for_samples, options);
    };
    return described;
  }

  void FillStandIn(llvm::Module& module) {
    has_outlined_ = !files_.outline.empty();
    Result result = ProfileForModule(
        files_, has_outlined_ ? DescribeWithIr(module, UsesSamples()) : Describe(module));
    if (result.error.empty()) result.error = stand_in_.Fill(result.profile);
    is_sound_ = result.error.empty();
    Apply(result, module);
  }

  void Apply(const Result& result, llvm::Module& module) const {
    if (!result.error.empty()) return Report(module, result.error, llvm::DS_Error);
    if (!result.warning.empty()) Report(module, result.warning, llvm::DS_Warning);
    for (const Remark& remark : result.remarks) {
      if (const llvm::Function* function = module.getFunction(remark.symbol)) {
        module.getContext().diagnose(llvm::OptimizationRemark(kPassName, "Repair", function)
                                     << remark.text);
      }
    }
    module.appendModuleInlineAsm(result.assembly);
    locations_.Finish(module);
  }

  llvm::PGOOptions::PGOAction action_ = llvm::PGOOptions::NoAction;
  bool has_memprof_ = false;
  Files files_;
  const StandIn stand_in_;
  SourceLocations locations_;
  bool has_started_ = false;
  bool has_outlined_ = false;
  bool is_to_record_for_samples_ = false;
  bool is_sound_ = true;
};

void Register(llvm::PassBuilder& builder) {
  llvm::PassInstrumentationCallbacks* const callbacks = builder.getPassInstrumentationCallbacks();
  const bool has_work =
      records || records_for_samples || !outline_file.empty() || !rule_files.empty();
  if (!has_work || callbacks == nullptr) return;  // As when a linker loads it.
  const auto compile = std::make_shared<Compile>(PgoOptionsOf(builder));
  callbacks->registerShouldRunOptionalPassCallback(
      [compile](llvm::StringRef pass, const llvm::Any& unit) {
        return compile->BeforePass(pass, ModuleOf(unit));
      });
  // At -O0 no pass may be optional.
  callbacks->registerBeforeNonSkippedPassCallback(
      [compile](llvm::StringRef /*pass*/, const llvm::Any& unit) {
        compile->BeforePass("", ModuleOf(unit));
      });
}

}  // namespace
}  // namespace cxxremap::plugin

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cxxremap", LLVM_VERSION_STRING, cxxremap::plugin::Register};
}
