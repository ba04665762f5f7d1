#ifndef REMAP_ESTIMATE_VALUES_H_
#define REMAP_ESTIMATE_VALUES_H_

#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/instr_record.h"
#include "remap/estimate/measure.h"
#include "remap/estimate/origins.h"

namespace cxxremap::estimate {

// The call targets, vtables and memory sizes that the old profile saw, by place.
class Values {
 public:
  Values(const Build& old_build, const std::vector<Measured>& measured, const Build& new_build);

  // For one site of a new function, with the old names' hashes and the old counts.
  ValueSite At(const Function& function, const Measured* counterpart, size_t kind,
               size_t index) const;

 private:
  const Build& new_;
  const Origins new_origins_;
  absl::flat_hash_map<Key, ValueSite> sites_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_VALUES_H_
