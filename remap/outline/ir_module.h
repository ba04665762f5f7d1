#ifndef REMAP_OUTLINE_IR_MODULE_H_
#define REMAP_OUTLINE_IR_MODULE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "llvm/ADT/StringRef.h"
#include "remap/outline/builder.h"
#include "remap/outline/ir_metadata.h"

namespace cxxremap::outline {

// How far a compile had got when its module was printed.
enum class Stage : uint8_t { kInstrumented, kSampleLoader };

// Reads the textual IR of a module, as any clang from 14 on prints it. Adds to the unit's
// functions, and sets its flags, vtables and variables.
absl::Status ReadModule(llvm::StringRef text, SourceReader read_source, Builder& out, Unit& unit,
                        Stage stage = Stage::kInstrumented);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_IR_MODULE_H_
