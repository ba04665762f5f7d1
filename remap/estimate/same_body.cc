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

// The hash does not show that a virtual call has become a call through a pointer.
bool SameVTableSites(const Change& change, const InstrRecord& record, const Function& function) {
  const size_t recorded = record.value_sites[InstrRecord::kVTables].size();
  return recorded == 0 || recorded == function.sites[InstrRecord::kVTables].size() ||
         !change.new_build.knows_vtables;
}

}  // namespace

bool CountersStillApply(const Change& change, const Measured& old_one, const Function& function,
                        const Graph& graph) {
  if (!SameGraph(*old_one.function, function)) return false;
  if (!SameVTableSites(change, *old_one.record, function)) return false;
  const auto same = [&](const Block& a, const Block& b) { return SameOperations(change, a, b); };
  const std::vector<Block>& old_blocks = old_one.function->blocks;
  if (!old_one.ran ||
      std::equal(old_blocks.begin(), old_blocks.end(), function.blocks.begin(), same)) {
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
