#ifndef REMAP_SYMBOLS_OUTLINE_IR_FUNCTION_H_
#define REMAP_SYMBOLS_OUTLINE_IR_FUNCTION_H_

#include "absl/status/statusor.h"
#include "llvm/ADT/StringMap.h"
#include "remap/symbols/outline/builder.h"
#include "remap/symbols/outline/ir_metadata.h"

namespace cxxremap::outline {

// Reads one definition in textual IR, from "define" up to its closing brace. `names` has the text
// of each "@__profn_" variable. The result has no name if the function is not instrumented.
absl::StatusOr<Function> ReadFunction(llvm::StringRef text,
                                      const llvm::StringMap<std::string>& names, Metadata& metadata,
                                      Builder& out);

}  // namespace cxxremap::outline

#endif  // REMAP_SYMBOLS_OUTLINE_IR_FUNCTION_H_
