#include "remap/estimate/loops.h"

#include <numeric>

#include "llvm/ADT/STLExtras.h"

namespace cxxremap::estimate {

Loops::Loops(const Graph& graph)
    : graph_(graph),
      rank_(graph.size(), kNone),
      dominator_(graph.size()),
      loop_(graph.size(), kNone),
      outer_loop_(graph.size(), kNone) {
  for (uint32_t i = 0; i < graph.order.size(); ++i) rank_[graph.order[i]] = i;
  for (const uint32_t block : llvm::drop_begin(graph.order)) FindDominator(block);
  std::vector<uint32_t> outermost(graph.size());
  std::iota(outermost.begin(), outermost.end(), 0);
  for (const uint32_t block : llvm::reverse(graph.order)) FindLoop(block, outermost);
}

bool Loops::IsExit(uint32_t edge) const {
  const uint32_t header = loop_[graph_.source[edge]];
  const uint32_t target = graph_.target[edge];
  const bool enters_inner_loop = loop_[target] == target && outer_loop_[target] == header;
  return header != kNone && loop_[target] != header && !enters_inner_loop;
}

// Cooper, Harvey and Kennedy's first pass, which is exact but for a jump into a loop. Going from
// the last predecessor to the first keeps it linear for a block that thousands jump to.
void Loops::FindDominator(uint32_t block) {
  std::vector<uint32_t> earlier;
  for (const uint32_t edge : graph_.edges_in[block]) {
    if (rank_[graph_.source[edge]] < rank_[block]) earlier.push_back(graph_.source[edge]);
  }
  llvm::sort(earlier, [&](uint32_t a, uint32_t b) { return rank_[a] > rank_[b]; });
  uint32_t common = earlier.front();
  for (uint32_t other : earlier) {
    while (other != common) {
      uint32_t& later = rank_[other] > rank_[common] ? other : common;
      later = dominator_[later];
    }
  }
  dominator_[block] = common;
}

// Inner loops come first. `outermost` leads from a block to the widest loop found around it.
void Loops::FindLoop(uint32_t header, std::vector<uint32_t>& outermost) {
  std::vector<uint32_t> pending;
  const auto add_predecessors = [&](uint32_t block) {
    for (const uint32_t edge : graph_.edges_in[block]) {
      const uint32_t source = graph_.source[edge];
      if (rank_[source] != kNone && rank_[source] >= rank_[header]) pending.push_back(source);
    }
  };
  add_predecessors(header);
  if (!pending.empty()) loop_[header] = header;
  while (!pending.empty()) {
    uint32_t block = pending.back();
    pending.pop_back();
    while (outermost[block] != block) block = outermost[block] = outermost[outermost[block]];
    if (block == header) continue;
    outermost[block] = header;
    (loop_[block] == block ? outer_loop_ : loop_)[block] = header;
    add_predecessors(block);
  }
}

}  // namespace cxxremap::estimate
