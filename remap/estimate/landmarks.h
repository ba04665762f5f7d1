// What a block can be recognised by in the other build.

#ifndef REMAP_ESTIMATE_LANDMARKS_H_
#define REMAP_ESTIMATE_LANDMARKS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "remap/estimate/build.h"
#include "remap/estimate/graph.h"
#include "remap/estimate/key.h"
#include "remap/estimate/measure.h"

namespace cxxremap::estimate {

// One level of an inline stack. Its keys mean the same in both builds.
struct Frame {
  Key place = 0;     // The line and the token.
  Key outwards = 0;  // This place, and those of the calls that it was inlined at.
  Key inwards = 0;   // This place, and those inside the call that it is: for any caller.
  Key instance = 0;  // The same, for this instantiation of the function alone.
  bool in_shared_file = false;
};

struct Stack {
  Stack(const Build& build, Id location);

  llvm::SmallVector<Frame, 8> frames;  // The outermost is first.
  bool complete = true;  // Otherwise the innermost line is unknown, and so is `inwards`.
};

// A place as it is in one old function, or 0 if that is null.
Key InFunction(const Measured* function, Key place);

// The keys under which a branch or a value site is filed, the most particular first: in the old
// function, then in any caller.
using Keys = llvm::SmallVector<Key, 16>;
Keys KeysOf(const Measured* function, const Stack& stack);

struct Landmark {
  enum Kind : uint8_t {
    kPlace,       // An instruction, with its whole inline stack.
    kEntry,       // The first block of a statement, or of an inlined call.
    kInner,       // An instruction, with the inner part of its stack.
    kInstance,    // The same in one instantiation.
    kCall,        // A callee.
    kOperation,   // An opcode with its constants.
    kShape,       // All of a block's operations.
    kNeighbours,  // Those and its successors'.
  };

  Key key = 0;
  uint32_t block = 0;
  Kind kind = kPlace;

  // It may be compared with one in any function.
  bool travels() const { return kind == kInner || kind == kInstance || kind == kCall; }
};

// Sorted by key and block, each once.
std::vector<Landmark> FindLandmarks(const Build& build, const Function& function,
                                    const Graph& graph);

// Directly, and no intrinsic.
bool CallsFunction(const Build& build, const outline::Instruction& instruction);

// Whether it has code of a library that the other build lacks. Operations that look alike in two
// such libraries do so by chance.
bool IsForeign(const Build& build, const Block& block);

// Steps over the empty blocks that instrumentation puts on edges.
const Block& Destination(const Function& function, const outline::Edge& edge);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_LANDMARKS_H_
