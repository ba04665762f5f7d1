#ifndef REMAP_ADVISE_INFER_CALL_SITES_H_
#define REMAP_ADVISE_INFER_CALL_SITES_H_

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/advise/infer/build.h"

namespace cxxremap {

// What two sample profiles have in place of control-flow hashes: who calls or inlines whom, at
// which line offset.
class CallSites {
 public:
  CallSites() = default;

  // Both builds must outlive this.
  CallSites(const Build& old_build, const Build& new_build,
            const std::vector<FunctionPair>& matched);

  // Unmatched functions that some matched function calls from one place, before and after.
  const std::vector<FunctionPair>& pairs() const { return pairs_; }

  // Two for each such place, and one for each where the two themselves call a matched function.
  int Points(const FunctionPair& pair) const;

 private:
  // Calls visit(old callee, new callee) for each place at which both have exactly one.
  template <typename Visit>
  void ForEachCommonSite(const FunctionPair& callers, Visit visit) const;

  const Build* old_build_ = nullptr;
  const Build* new_build_ = nullptr;
  absl::flat_hash_map<const Function*, const Function*> partners_;  // Both ways.
  absl::flat_hash_map<std::pair<const Function*, const Function*>, int> callers_;
  std::vector<FunctionPair> pairs_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_CALL_SITES_H_
