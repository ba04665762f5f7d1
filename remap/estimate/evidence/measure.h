// Lays a profile over the old outline, which gives every old block and edge its count.

#ifndef REMAP_ESTIMATE_EVIDENCE_MEASURE_H_
#define REMAP_ESTIMATE_EVIDENCE_MEASURE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "remap/estimate/graph/call_graph.h"
#include "remap/estimate/graph/graph.h"
#include "remap/formats/instr/data.h"
#include "remap/names/name_map.h"

namespace cxxremap::estimate {

// An old function with its counts.
struct Measured {
  const Function* function = nullptr;
  const InstrRecord* record = nullptr;
  Flow flow;
  bool ran = false;
};

// The counts by which clang will sort code, as it takes them from the profile's summary.
struct Thresholds {
  double cold = 0;  // Code that ran no more often is optimised for size.
  double hot = 1;   // A call that ran this often is inlined more readily.

  // In a large program, clang optimises for size all that ran less often than this. Otherwise 0.
  double for_speed = 0;

  double hottest = 1;  // The count of the hottest block.
};

// What a block that runs this often adds to a Work.
inline double WorkOf(const Block& block, double count, const Thresholds& thresholds) {
  return count > thresholds.cold ? count * static_cast<double>(block.instructions.size()) : 0;
}

// The function names of an outline, in the spelling of clang 18 and later.
class FunctionNames {
 public:
  explicit FunctionNames(const Outline& outline);

  // The id of a name in either spelling, or 0.
  Id Find(std::string_view name) const;

 private:
  absl::flat_hash_map<std::string, Id> ids_;
};

struct Measurement {
  // Null if the profile has no record of this old body, as for a program that was not profiled.
  const Measured* Of(const Function& old_function) const;

  std::vector<Measured> functions;
  absl::flat_hash_map<std::pair<Id, uint64_t>, size_t> positions;  // By name and hash.

  // The old outline's name for each name of the profile that it has. The two differ if the outline
  // was made in another folder than the profiled build, or by a clang with another separator.
  NameMap<Id> names;

  // The records that fit no old function, other than context-sensitive ones.
  std::vector<const InstrRecord*> others;

  Thresholds thresholds;

  // An error if the profile is of another build than the old outline, and warnings if only a part
  // of it fits.
  absl::Status fit;
  std::vector<std::string> warnings;
};

inline bool IsContextSensitive(const InstrRecord& record) {
  return (record.body_hash & instr::kContextSensitiveHash) != 0;
}

// Fails if the profile has its counters in other places than either outline.
absl::StatusOr<Measurement> Measure(const instr::Data& profile, const Outline& old_outline,
                                    const Outline& new_outline);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_EVIDENCE_MEASURE_H_
