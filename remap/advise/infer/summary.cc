#include "remap/advise/infer/summary.h"

#include <algorithm>
#include <tuple>

namespace cxxremap {
namespace {

void Credit(InferredRule& rule, const FunctionPair& pair, bool body_differs) {
  ++rule.functions;
  if (body_differs) {
    ++rule.changed_bodies;
  } else {
    rule.weight += pair.old_function->weight;
  }
  // The best example shows this rule alone, and is short and hot.
  const auto rank = [](const FunctionPair& example) {
    constexpr size_t kReadableBytes = 80;
    const Function& f = *example.old_function;
    return std::tuple(example.rules_needed, std::max(f.name.size(), kReadableBytes), -f.weight,
                      f.name.size(), f.name);
  };
  if (rule.functions == 1 || rank(pair) < rank(rule.example)) rule.example = pair;
}

}  // namespace

InferredRule Summarize(const std::string& text, const std::string& doubt,
                       const std::vector<FunctionPair>& pairs, const Bodies& bodies) {
  InferredRule rule = {text, doubt};
  for (const FunctionPair& pair : pairs) Credit(rule, pair, bodies.Compare(pair).differ);
  return rule;
}

}  // namespace cxxremap
