// What the plugin does, as seen from inside clang. The engine is a shared library of its own, with
// a private copy of LLVM, so nothing but standard types may cross this header.

#ifndef REMAP_PLUGIN_ENGINE_H_
#define REMAP_PLUGIN_ENGINE_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cxxremap::plugin {

// The module that clang is compiling, just before it would be instrumented or get its samples.
struct Module {
  // Spelled as an instrumentation profile would: "file;symbol" if local to the module.
  std::vector<std::string> defined;   // Functions with a body here.
  std::vector<std::string> exported;  // Those of them that other modules can call.
  std::vector<std::string> others;    // Declared functions, and vtables.

  std::string source;  // As the compiler was given it.

  // That and the working directory as the debug info has them, after any -ffile-prefix-map.
  std::string mapped_source;
  std::string mapped_directory;

  unsigned clang_version = 0;
  bool is_elf = false;
  bool renames_comdats = false;   // -do-comdat-renaming is on.
  bool profiles_vtables = false;  // -enable-vtable-value-profiling is on.

  // These are set only if an outline is to be recorded or read. The last returns a copy of the
  // module as text. Unless it is for samples, the copy is instrumented with these options of LLVM
  // turned on.
  bool is_for_samples = false;
  uint64_t ir_digest = 0;
  std::function<std::string(const std::vector<std::string>& options)> print;
};

struct Files {
  std::string profile;
  std::vector<std::string> rules;
  std::string outline;  // Of the build that made the profile. Without it, only names are matched.
};

struct Remark {
  std::string symbol;  // Of the function that it is about.
  std::string text;
};

struct Result {
  std::string error;  // "FILE: cause" or "FILE:LINE: cause". Empty if all went well.
  std::string warning;
  std::vector<Remark> remarks;
  std::string assembly;  // To be added to the module. It fills a section that is never loaded.
  std::string profile;   // The bytes that clang is to read.
};

// Puts the module's outline in the result's `assembly`.
__attribute__((visibility("default"))) Result RecordOutline(const Module& module);

// Makes a profile of the same kind, in which the module finds its records under its own names, and
// estimates for its functions that have changed.
__attribute__((visibility("default"))) Result ProfileForModule(const Files& files,
                                                               const Module& module);

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_ENGINE_H_
