#ifndef REMAP_SYMBOLS_BUILD_PRODUCT_H_
#define REMAP_SYMBOLS_BUILD_PRODUCT_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "remap/support/input.h"

namespace llvm::object {
class ObjectFile;
}

namespace cxxremap {

// One file that a compiler or a linker wrote, on its own or inside an archive.
struct BuildPart {
  std::string name;  // For messages: "lib.a(member.o)".
  std::string_view bytes;
  const llvm::object::ObjectFile* object = nullptr;  // Null for bitcode.
};

// An executable, a library, an object file, an archive or bitcode.
bool IsBuildProduct(std::string_view bytes);

// Opens archives and universal binaries. A part is valid during its visit.
absl::Status ForEachPart(const Input& input,
                         absl::FunctionRef<absl::Status(const BuildPart&)> visit);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_BUILD_PRODUCT_H_
