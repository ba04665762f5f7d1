#ifndef REMAP_ADVISE_EXPLAIN_RULE_TRACER_H_
#define REMAP_ADVISE_EXPLAIN_RULE_TRACER_H_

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

  // For two names that match: the rules that this needs, by a shortest route, in the order of their
  // files and lines. They live as long as the Rules.
  std::vector<const Rule*> RulesBetween(std::string_view old_name, std::string_view new_name);

 private:
  class Proof;
  std::unique_ptr<Proof> proof_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_RULE_TRACER_H_
