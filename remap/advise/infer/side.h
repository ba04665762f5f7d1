#ifndef REMAP_ADVISE_INFER_SIDE_H_
#define REMAP_ADVISE_INFER_SIDE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "remap/names/name_map.h"

namespace cxxremap {

// What is known of one symbol of a build.
struct Function {
  std::string_view name;
  uint64_t weight = 0;
  absl::InlinedVector<uint64_t, 1> body_hashes;  // Control-flow hashes. Empty if unknown.
  uint32_t counters = 0;                         // Zero if unknown.
};

// The old build or the new one. The characters of its names must outlive it.
class Side {
 public:
  // The function of that name, which is added if it is new. Valid until the next call.
  Function& operator[](std::string_view name) {
    const auto [position, added] = positions_.try_emplace(name, functions_.size());
    if (added) functions_.emplace_back().name = name;
    return functions_[position->second];
  }

  void Reserve(size_t more) {
    functions_.reserve(functions_.size() + more);
    positions_.reserve(functions_.size() + more);
  }

  const std::vector<Function>& functions() const { return functions_; }

 private:
  std::vector<Function> functions_;
  NameMap<uint32_t> positions_;
};

using Functions = std::vector<const Function*>;

struct FunctionPair {
  const Function* old_function;
  const Function* new_function;
  size_t rules_needed = 0;  // Zero unless it was worked out.
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_SIDE_H_
