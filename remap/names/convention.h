#ifndef REMAP_NAMES_CONVENTION_H_
#define REMAP_NAMES_CONVENTION_H_

// The ways in which compilers and linkers spell the name that they look up in a profile.

#include <cstdint>

namespace cxxremap {

// Who looks names up in a profile. Each spells a function that is local to a file in its own way.
enum class Convention : uint8_t {
  kIr,                  // PATH;name. Before LLVM 18, PATH:name.
  kFrontEnd,            // BASE:name
  kSamples,             // name, or name.__uniq.N
  kSamplesWithoutUniq,  // name, because the profile tells clang to strip ".__uniq.N".
  kBolt,                // name/1 or name/BASE/1. Outside BOLT's adapter, name or BASE:name.
  kLinker,              // The symbol exactly as linked.
};

inline bool IsInstrumentation(Convention convention) {
  return convention == Convention::kIr || convention == Convention::kFrontEnd;
}

inline bool IsSamples(Convention convention) {
  return convention == Convention::kSamples || convention == Convention::kSamplesWithoutUniq;
}

// Whether a symbol is local to its file.
enum class Linkage : uint8_t { kUnknown, kExternal, kLocal };

}  // namespace cxxremap

#endif  // REMAP_NAMES_CONVENTION_H_
