// Finds the rules that lead from an old build to a new one. docs/infer.md has the method.

#ifndef REMAP_ADVISE_INFER_INFER_H_
#define REMAP_ADVISE_INFER_INFER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rules.h"
#include "remap/advise/infer/build.h"

namespace cxxremap {

struct InferredRule {
  std::string rule;
  std::string doubt;  // Empty if the rule is accepted.

  // The names that have a match only with this rule, perhaps together with others.
  size_t functions = 0;
  double weight = 0;  // The weight of those whose counts the compiler will use.
  size_t changed_bodies = 0;
  FunctionPair example = {nullptr, nullptr};  // The heaviest pair that has a short name.
};

struct Inference {
  // Both lists have the rule that recovers the most weight first.
  std::vector<InferredRule> accepted;
  std::vector<InferredRule> doubtful;

  Rules rules;  // The known ones and the accepted.

  size_t old_functions = 0;
  size_t unmatched_before = 0;
  size_t unmatched_after = 0;
  double total_weight = 0;
};

// What messages call the file that accepted rules are in.
inline constexpr std::string_view kInferredFile = "<inferred>";

// The weight of each old function that the compiler will use, under some rules.
using UsableWeights = absl::flat_hash_map<const Function*, double>;
using Measure = std::function<UsableWeights(const Rules&)>;

// Both builds must outlive the result. Without `measure`, all the weight of a pair counts unless
// its hashes differ.
Inference Infer(const Build& old_build, const Build& new_build, const Rules& known,
                const Measure& measure = nullptr);

// The result as a rule file, with the evidence in comments.
std::string AsRuleFile(const Inference& inference);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_INFER_H_
