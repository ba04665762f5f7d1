#ifndef REMAP_ESTIMATE_LOOPS_H_
#define REMAP_ESTIMATE_LOOPS_H_

#include <cstdint>
#include <vector>

#include "remap/estimate/graph.h"

namespace cxxremap::estimate {

// A graph's dominators and natural loops. LLVM's LoopInfo needs the IR, which an outline lacks.
class Loops {
 public:
  explicit Loops(const Graph& graph);

  uint32_t DominatorOf(uint32_t block) const { return dominator_[block]; }
  bool IsExit(uint32_t edge) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  void FindDominator(uint32_t block);
  void FindLoop(uint32_t header, std::vector<uint32_t>& outermost);

  const Graph& graph_;
  std::vector<uint32_t> rank_;  // In the graph's `order`.
  std::vector<uint32_t> dominator_;
  std::vector<uint32_t> loop_;        // The header of a block's innermost loop.
  std::vector<uint32_t> outer_loop_;  // For a header, that of the loop around its own.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_LOOPS_H_
