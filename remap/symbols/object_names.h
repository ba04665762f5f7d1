#ifndef REMAP_SYMBOLS_OBJECT_NAMES_H_
#define REMAP_SYMBOLS_OBJECT_NAMES_H_

#include <string_view>

#include "absl/status/status.h"
#include "remap/symbols/collector.h"

namespace llvm::object {
class ObjectFile;
}

namespace cxxremap {

// Adds the names of an executable, a shared library or an object file, as a profile spells them.
absl::Status CollectObjectNames(const llvm::object::ObjectFile& object, std::string_view file,
                                Collector& out);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_OBJECT_NAMES_H_
