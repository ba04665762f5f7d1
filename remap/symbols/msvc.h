// Says so when a build is for Microsoft's ABI, whose names no rule can follow.

#ifndef REMAP_SYMBOLS_MSVC_H_
#define REMAP_SYMBOLS_MSVC_H_

#include "absl/status/statusor.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// Takes what came of reading the file. Gives a better error, or adds a warning.
absl::StatusOr<Symbols> ExplainMsvc(const Input& input, absl::StatusOr<Symbols> symbols);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_MSVC_H_
