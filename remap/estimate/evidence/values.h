// The call targets, vtables and memory sizes that the old profile saw, by their place in the
// source.

#ifndef REMAP_ESTIMATE_EVIDENCE_VALUES_H_
#define REMAP_ESTIMATE_EVIDENCE_VALUES_H_

#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/instr_record.h"
#include "remap/change/change.h"
#include "remap/estimate/evidence/landmarks.h"

namespace cxxremap::estimate {

// A site in a foreign library has no counterpart, but the statement that leads to it has. Whichever
// std::map is behind `hosts[name]`, it compares the same strings. This finds such statements.
class Origins {
 public:
  explicit Origins(const Build& build);

  // The last places in shared code on the ways to a location, by inlining or by calls. There are at
  // most a few, and none if the location is itself in shared code.
  Keys Of(const Function& function, Id location) const;

 private:
  Keys LastSharedPlaces(const Function& function, Id location) const;

  const Build& build_;
  absl::flat_hash_map<const Function*, Keys> of_function_;
};

class Values {
 public:
  // The change must outlive this.
  Values(const change::Change& change, const Measurement& measurement);

  // For one site of a new function, with the old names' hashes and the old counts.
  ValueSite At(const Function& function, const Measured* counterpart, size_t kind,
               size_t index) const;

 private:
  const Build& new_;
  const Origins new_origins_;
  absl::flat_hash_map<Hash, ValueSite> sites_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_EVIDENCE_VALUES_H_
