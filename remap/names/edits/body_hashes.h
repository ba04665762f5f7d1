#ifndef REMAP_NAMES_EDITS_BODY_HASHES_H_
#define REMAP_NAMES_EDITS_BODY_HASHES_H_

#include <cstdint>
#include <functional>

#include "llvm/ADT/SmallVector.h"

namespace cxxremap {

// The control-flow hashes of both builds' functions, all of one kind, by the position of
// a name among those of its build.
struct BodyHashes {
  using List = llvm::SmallVector<uint64_t, 1>;  // Empty for a name that has none.

  bool known() const { return of_old != nullptr && of_new != nullptr; }

  std::function<List(uint32_t position)> of_old;
  std::function<List(uint32_t position)> of_new;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_EDITS_BODY_HASHES_H_
