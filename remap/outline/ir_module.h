#ifndef REMAP_OUTLINE_IR_MODULE_H_
#define REMAP_OUTLINE_IR_MODULE_H_

#include "absl/status/status.h"
#include "llvm/ADT/StringRef.h"
#include "remap/outline/builder.h"
#include "remap/outline/ir_metadata.h"

namespace cxxremap::outline {

// Reads the textual IR of a module that has just been instrumented, as any clang from 14 on prints
// it. Fills in the unit's flags, functions, vtables and variables.
absl::Status ReadModule(llvm::StringRef text, SourceReader read_source, Builder& out, Unit& unit);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_IR_MODULE_H_
