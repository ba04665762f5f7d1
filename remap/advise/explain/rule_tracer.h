#ifndef REMAP_ADVISE_EXPLAIN_RULE_TRACER_H_
#define REMAP_ADVISE_EXPLAIN_RULE_TRACER_H_

// Traces a match back to the lines of the rule files that caused it.

#include <memory>
#include <string_view>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// Finds which rules made two names equal. For one thread at a time.
class RuleTracer {
 public:
  explicit RuleTracer(Rules rules);
  ~RuleTracer();

  // The rules that two matching names need in order to match, in the order of their files and
  // lines. If several chains of rules would do, it is a shortest one. The pointers are valid as
  // long as the Rules.
  std::vector<const Rule*> RulesBetween(std::string_view old_name, std::string_view new_name);

 private:
  class Proof;
  std::unique_ptr<Proof> proof_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_RULE_TRACER_H_
