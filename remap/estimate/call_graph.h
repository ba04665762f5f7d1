#ifndef REMAP_ESTIMATE_CALL_GRAPH_H_
#define REMAP_ESTIMATE_CALL_GRAPH_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/estimate/build.h"

namespace cxxremap::estimate {

// The direct calls among a build's functions, which it knows by their position in `functions`.
class CallGraph {
 public:
  struct Call {
    uint32_t block = 0;
    Id location = 0;
    uint32_t callee = 0;
    double share = 1;  // Less if several bodies have the callee's name.
  };

  explicit CallGraph(const Build& build);

  void ForEachCall(const Function& caller, absl::FunctionRef<void(const Call&)> visit) const;

  // Every function, after its callers but for recursion.
  std::vector<uint32_t> CallersFirst() const;

 private:
  const Build& build_;
  std::vector<llvm::SmallVector<uint32_t, 1>> bodies_;  // By symbol.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_CALL_GRAPH_H_
