#ifndef REMAP_ESTIMATE_COUNTERPARTS_H_
#define REMAP_ESTIMATE_COUNTERPARTS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/estimate/estimate.h"
#include "remap/estimate/measure.h"

namespace cxxremap::estimate {

// What the old profile has for each new function, once the functions are paired.
class Counterparts {
 public:
  // `new_of_old` is from PairFunctions().
  Counterparts(const instr::Data& profile, const Matches& matches, const Build& old_build,
               const Build& new_build, const std::vector<Measured>& measured,
               const std::vector<Id>& new_of_old);

  // Each source may have another body for an inline function. This is the one with the same hash,
  // or else the hottest, or null.
  const Measured* Of(const Function& function) const;

  // A record that fits it and that the old outline lacks, as one from a run of the new build does.
  const InstrRecord* ReadyMade(const Function& function) const;

  double DirectCallsOf(const Measured& old_one) const;

  // The new hash of a call target or vtable, unless the new build has lost it.
  std::optional<uint64_t> NewTarget(uint64_t old_hash) const;

  // As in Estimates.
  const auto& new_names() const { return new_names_; }

 private:
  void FindNewNames(const Build& old_build, const std::vector<Id>& new_of_old);

  const Matches& matches_;
  const Build& new_;
  absl::flat_hash_map<Id, std::vector<const Measured*>> by_new_name_;
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, const InstrRecord*> ready_made_;
  absl::flat_hash_map<const Function*, double> direct_calls_;
  absl::flat_hash_map<std::string_view, std::string_view> new_names_;
  absl::flat_hash_map<uint64_t, std::optional<uint64_t>> new_targets_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_COUNTERPARTS_H_
