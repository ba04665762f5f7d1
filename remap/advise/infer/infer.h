// Finds the rules that lead from an old build to a new one. docs/infer.md has the method.

#ifndef REMAP_ADVISE_INFER_INFER_H_
#define REMAP_ADVISE_INFER_INFER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/advise/infer/side.h"

namespace cxxremap {

struct InferredRule {
  std::string rule;
  std::string doubt;  // Empty if the rule is accepted.

  // The names that have a match only with this rule, perhaps together with others.
  size_t functions = 0;
  double weight = 0;
  FunctionPair example = {nullptr, nullptr};  // The heaviest of those with a short name.
};

struct Inference {
  // Each with the heaviest first.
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

// Both sides must outlive the result.
Inference Infer(const Side& old_side, const Side& new_side, const Rules& known);

// The result as a rule file, with the evidence in comments.
std::string AsRuleFile(const Inference& inference);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_INFER_H_
