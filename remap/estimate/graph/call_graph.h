// How the functions of one build reach each other: by direct calls, and through pointers.

#ifndef REMAP_ESTIMATE_GRAPH_CALL_GRAPH_H_
#define REMAP_ESTIMATE_GRAPH_CALL_GRAPH_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/change/build.h"

namespace cxxremap::estimate {

using change::Build;
using change::Hash;
using change::HashOf;
using change::InlineStack;
using outline::Block;
using outline::Function;
using outline::Id;
using outline::Outline;

// It knows functions by their positions in the build's `functions`.
class CallGraph {
 public:
  struct Call {
    uint32_t block = 0;
    Id location = 0;
    uint32_t callee = 0;
    double share = 1;  // Less if the callee has several bodies, and the linker chooses one.
  };

  explicit CallGraph(const Build& build);

  void ForEachCall(uint32_t caller, absl::FunctionRef<void(const Call&)> visit) const;

  // Every function, after its callers but for recursion.
  std::vector<uint32_t> CallersFirst() const;

  // The bodies that a symbol may stand for.
  llvm::ArrayRef<uint32_t> BodiesOf(Id symbol) const { return bodies_[symbol]; }

  // Marks the symbols whose addresses a block can get at: those that it names, and those in the
  // variables that it names, such as the virtual functions in a vtable. `marked` is by string.
  void MarkReferences(const Block& block, std::vector<bool>& marked) const;

 private:
  const Build& build_;
  std::vector<llvm::SmallVector<uint32_t, 1>> bodies_;  // By symbol.
  std::vector<std::vector<Id>> contents_;               // By the symbol of a variable or an alias.
  std::vector<uint32_t> units_;                         // By function: the first that has it.
  absl::flat_hash_map<std::pair<uint32_t, Id>, uint32_t> in_unit_;  // By unit and symbol.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_GRAPH_CALL_GRAPH_H_
