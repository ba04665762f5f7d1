// What the matching by keys hands to the rules that pair its leftovers.

#ifndef REMAP_NAMES_PAIRING_LEFTOVERS_H_
#define REMAP_NAMES_PAIRING_LEFTOVERS_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/names/pairing/pairing.h"

namespace cxxremap {

// The control-flow hashes of both builds' functions, all of one kind, by the position of a name
// among those of its build.
struct BodyHashes {
  using List = llvm::SmallVector<uint64_t, 1>;  // Empty for a name that has none.

  bool known() const { return of_old != nullptr && of_new != nullptr; }

  // Empty unless they are known().
  List Of(pairing::Side side, uint32_t position) const {
    return known() ? (side == pairing::kOld ? of_old : of_new)(position) : List();
  }

  std::function<List(uint32_t position)> of_old;
  std::function<List(uint32_t position)> of_new;
};

inline bool HaveOneInCommon(const BodyHashes::List& a, const BodyHashes::List& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

// An old name that keys did not match, and what a rule then makes of it.
struct Leftover {
  std::string_view name;
  uint32_t position = 0;                         // Among the old names.
  std::optional<uint32_t> match = std::nullopt;  // A position among the new names.
  bool ambiguous = false;
};

// Whether an old name has matched the new name at this position already.
using IsTaken = llvm::function_ref<bool(uint32_t position)>;

}  // namespace cxxremap

#endif  // REMAP_NAMES_PAIRING_LEFTOVERS_H_
