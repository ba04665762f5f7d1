// How often the old profile saw each new block run. Every landmark of a block votes for the count
// that it had in the old build.

#ifndef REMAP_ESTIMATE_EVIDENCE_VOTES_H_
#define REMAP_ESTIMATE_EVIDENCE_VOTES_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/change/change.h"
#include "remap/estimate/evidence/measure.h"
#include "remap/estimate/graph/graph.h"

namespace cxxremap::estimate {

class Votes {
 public:
  // The arguments must outlive this. `allocations` is from CountAllocations().
  Votes(const change::Change& change, const Measurement& measurement,
        const std::vector<double>& allocations);

  // One belief for each block. The more clearly one count wins, the more it is trusted.
  // `counterpart` may be null, and `aligned` is from AlignBlocks().
  std::vector<Belief> On(const Function& function, const Graph& graph, const Measured* counterpart,
                         const std::vector<uint32_t>& aligned) const;

 private:
  // A landmark that can move, over both whole builds.
  struct Copies {
    double old_count = 0;
    uint32_t in_new_build = 0;
  };

  const change::Change& change_;
  const std::vector<double>& allocations_;
  absl::flat_hash_map<Hash, Copies> movable_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_EVIDENCE_VOTES_H_
