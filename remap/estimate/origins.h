#ifndef REMAP_ESTIMATE_ORIGINS_H_
#define REMAP_ESTIMATE_ORIGINS_H_

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/estimate/build.h"
#include "remap/estimate/key.h"

namespace cxxremap::estimate {

// The places in shared code that lead to a place in a foreign library, by inlining or by calls.
// Whichever std::map is behind `hosts[name]`, it compares the same strings.
class Origins {
 public:
  using Places = llvm::SmallVector<Key, 2>;

  explicit Origins(const Build& build);

  // At most a few. None if the location is itself in shared code.
  Places Of(const Function& function, Id location) const;

 private:
  Places LastSharedPlaces(const Function& function, Id location) const;

  const Build& build_;
  absl::flat_hash_map<const Function*, Places> of_function_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_ORIGINS_H_
