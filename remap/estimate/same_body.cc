#include "remap/estimate/same_body.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {
namespace {

// Constants do not count: a rename alters the lengths of strings.
bool SameOperations(const Change& change, const Block& a, const Block& b) {
  const auto same = [&](const outline::Instruction& x, const outline::Instruction& y) {
    return x.opcode == y.opcode && change.old_build.symbols[x.callee] == y.callee;
  };
  return a.condition.negated == b.condition.negated &&
         std::equal(a.instructions.begin(), a.instructions.end(), b.instructions.begin(),
                    b.instructions.end(), same);
}

}  // namespace

bool CountersStillApply(const Change& change, const Measured& old_one, const Function& function,
                        const Graph& graph) {
  if (!SameGraph(*old_one.function, function)) return false;
  const auto same = [&](const Block& a, const Block& b) { return SameOperations(change, a, b); };
  if (!old_one.ran ||
      std::equal(function.blocks.begin(), function.blocks.end(), old_one.function->blocks.begin(),
                 [&](const Block& b, const Block& a) { return same(a, b); })) {
    return true;
  }
  // The code was edited. The record stands unless some of it is now in a block of another count.
  for (const auto [voted, count] :
       llvm::zip(VoteOnBlocks(change, function, graph, &old_one), old_one.flow.blocks)) {
    if (voted.trust > 0 && voted.value != count) return false;
  }
  return true;
}

}  // namespace cxxremap::estimate
