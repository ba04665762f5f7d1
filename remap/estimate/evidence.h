// All that the old profile says, filed under keys that the new build's code can ask for.

#ifndef REMAP_ESTIMATE_EVIDENCE_H_
#define REMAP_ESTIMATE_EVIDENCE_H_

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/estimate/build.h"
#include "remap/estimate/graph.h"
#include "remap/estimate/landmarks.h"
#include "remap/estimate/measure.h"

namespace cxxremap::estimate {

// Each question takes the old counterpart of the function that asks, or null. The answer comes from
// the same place in that; or else from wherever that code was inlined, with as much of the inline
// stack in common as can be found.
class Evidence {
 public:
  Evidence(const Build& old_build, const std::vector<Measured>& measured, const Build& new_build);

  // The total of a landmark that travels, if the old build has it and the new one has it once.
  std::optional<double> CountOf(Key landmark) const;

  // How often a condition held, as a share.
  std::optional<double> ShareTrue(const Measured* counterpart,
                                  const outline::Condition& condition) const;

  // The count of each edge of a switch, or nothing for a case that is new. Empty if it never ran.
  std::vector<std::optional<double>> CaseCounts(const Measured* counterpart,
                                                const Function& function, const Block& block) const;

 private:
  struct Copies {
    double old_count = 0;
    uint32_t in_new_build = 0;
  };

  void NoteCopies(const Function& function, const Graph& graph);
  void AddBranches(const Measured& old_one, const Graph& graph);
  void AddCondition(const Measured& old_one, const outline::Condition& condition, double held,
                    double failed);

  const Build& old_;
  const Build& new_;
  absl::flat_hash_map<Key, Copies> landmarks_;
  absl::flat_hash_map<Key, std::pair<double, double>> conditions_;  // Held, failed.
  absl::flat_hash_map<Key, double> cases_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_EVIDENCE_H_
