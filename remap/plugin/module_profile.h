// For each kind of profile, the bytes that clang should read in its place for one module.

#ifndef REMAP_PLUGIN_MODULE_PROFILE_H_
#define REMAP_PLUGIN_MODULE_PROFILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "cxxremap/rules.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/profile.h"
#include "remap/plugin/engine.h"

namespace cxxremap::plugin {

// The module's records alone, with the whole profile's summary. Reads no other records, and no
// other names unless the rules cannot be rewritten.
absl::StatusOr<std::string> RemapIndexed(const instr::IndexedFile& profile, const Rules& rules,
                                         const ModuleNames& module);

// All of the profile, since a function's samples may lie inside any of its callers'.
absl::StatusOr<std::string> RemapSamples(Profile& profile, const Rules& rules,
                                         const ModuleNames& module);

}  // namespace cxxremap::plugin

#endif  // REMAP_PLUGIN_MODULE_PROFILE_H_
