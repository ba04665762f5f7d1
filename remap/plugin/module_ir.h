// What the engine is told of a module's IR. Like clang_plugin.cc, this is compiled once for each
// major version of clang.

#ifndef REMAP_PLUGIN_MODULE_IR_H_
#define REMAP_PLUGIN_MODULE_IR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "remap/plugin/engine.h"

namespace llvm {
class DISubprogram;
class Module;
}  // namespace llvm

namespace cxxremap::plugin {

// All but what only an outline needs.
Module Describe(const llvm::Module& module);

// A hash of the names and instructions that a profile depends on. Only samples depend on their
// lines too. It is the same in a build that is profiled and in one that uses the profile.
uint64_t DigestOfIr(const llvm::Module& module, bool for_samples);

// An outline needs the source location of each instruction, so `cxxremap flags` has clang track
// them. A compile that has no other use for them must still make the object that it would without.
class SourceLocations {
 public:
  // Call this before the first pass. `are_needed` if some pass will read them.
  void Start(llvm::Module& module, bool are_needed);

  // As Module::print.
  std::string Print(const llvm::Module& module, bool for_samples,
                    const std::vector<std::string>& options) const;

  // Drops them, if they were tracked only for us.
  void Finish(llvm::Module& module) const;

 private:
  bool only_for_us_ = false;

  // Without -g a subprogram lacks its symbol, and once inlined its function may be deleted.
  llvm::DenseMap<llvm::DISubprogram*, std::string> symbols_;
};

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_MODULE_IR_H_
