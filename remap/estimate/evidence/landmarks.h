// The keys under which the old profile's counts are filed, so that new code can ask for them.

#ifndef REMAP_ESTIMATE_EVIDENCE_LANDMARKS_H_
#define REMAP_ESTIMATE_EVIDENCE_LANDMARKS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "remap/estimate/evidence/measure.h"

namespace cxxremap::estimate {

// The key of a place within one old function alone, or 0 if that is null.
Hash InFunction(const Measured* function, Hash place);

// The keys of a branch or a value site, the most particular first. The first is InFunction(). The
// others hold wherever that code was inlined, each with less of the inline stack than the last.
using Keys = llvm::SmallVector<Hash, 16>;
Keys KeysOf(const Measured* function, const InlineStack& stack);

// Something that a block has, by which it can be recognised in the other build.
struct Landmark {
  enum Kind : uint8_t {
    kPlace,      // An instruction, with its whole inline stack.
    kInner,      // An instruction, with the inner part of its inline stack.
    kInstance,   // The same, in one instantiation of a template.
    kCall,       // A call to a certain function.
    kOperation,  // An opcode with its constants.
    kShape,      // All of the block's instructions.
  };

  Hash key = 0;
  uint32_t block = 0;
  Kind kind = kPlace;

  // It is particular enough to be recognised in another function, after the code has moved there.
  bool can_move = false;

  // It is a place on a line that was edited. The token there may now be another of its kind.
  bool is_edited = false;
};

// Sorted by key and block, each once.
std::vector<Landmark> FindLandmarks(const Build& build, const Function& function,
                                    const Graph& graph);

// Whether it is a direct call, and not to an intrinsic.
bool CallsFunction(const Build& build, const outline::Instruction& instruction);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_EVIDENCE_LANDMARKS_H_
