// Which way the old profile saw each branch go.

#ifndef REMAP_ESTIMATE_EVIDENCE_BRANCHES_H_
#define REMAP_ESTIMATE_EVIDENCE_BRANCHES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/change/change.h"
#include "remap/estimate/evidence/measure.h"

namespace cxxremap::estimate {

// What the probabilities of a new branch rest on.
enum class Basis : uint8_t {
  kGuessed,

  // The old profile has a branch like it: in another caller, or before an edit to its condition.
  // That tells what is likely, but an edge that was never taken there may well be taken here.
  kLikely,

  // The old profile has this very branch, and it asks the same question.
  kMeasured,
};

struct BranchCounts {
  Basis basis = Basis::kGuessed;

  // By edge, with nothing for a case of a switch that is new. Empty if it is guessed.
  std::vector<std::optional<double>> counts;
};

class Branches {
 public:
  // The arguments must outlive this. What it files depends on the old build alone.
  Branches(const change::Change& change, const Measurement& measurement);

  // For the branch, switch or invoke that ends a new block. `counterpart` may be null, and
  // `aligned` is the block's match in that, from AlignBlocks().
  BranchCounts Of(const Function& function, const Block& block, const Measured* counterpart,
                  uint32_t aligned) const;

  // The same for a condition: how often it held, and how often it failed.
  BranchCounts Of(const outline::Condition& condition, const Measured* counterpart) const;

 private:
  struct Outcomes {
    double held = 0;
    double failed = 0;
    outline::Condition first;  // The first of the conditions that were added up.
  };

  void Add(const Measured& old_one);
  void AddCondition(const Measured& old_one, const outline::Condition& condition, double held,
                    double failed);
  void AddSwitch(const Measured& old_one, const Block& block, const double* counts);
  BranchCounts OfSwitch(const Function& function, const Block& block,
                        const Measured* counterpart) const;
  BranchCounts OfAligned(const Block& block, const Measured& counterpart, uint32_t aligned) const;

  const change::Change& change_;
  absl::flat_hash_map<Hash, Outcomes> conditions_;
  absl::flat_hash_map<Hash, double> cases_;
  absl::flat_hash_map<const Measured*, std::vector<uint32_t>> first_edges_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_EVIDENCE_BRANCHES_H_
