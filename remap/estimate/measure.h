#ifndef REMAP_ESTIMATE_MEASURE_H_
#define REMAP_ESTIMATE_MEASURE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/estimate/build.h"
#include "remap/estimate/graph.h"
#include "remap/formats/instr/data.h"

namespace cxxremap::estimate {

// An old function with its counts.
struct Measured {
  const Function* function = nullptr;
  const InstrRecord* record = nullptr;
  Flow flow;
  bool ran = false;
};

inline bool IsContextSensitive(const InstrRecord& record) {
  return (record.body_hash & instr::kContextSensitiveHash) != 0;
}

// Fails unless the build puts its counters where the profile has them. `option` names the build.
absl::Status CheckInstrumentation(const instr::Data& profile, const Outline& build,
                                  std::string_view option);

// Gives each old function the counts of its record. Fails if the hashes show that the profile is of
// another build, and warns if only a part of it is.
absl::StatusOr<std::vector<Measured>> Measure(const instr::Data& profile, const Build& build,
                                              const Build& new_build,
                                              std::vector<std::string>& warnings);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_MEASURE_H_
