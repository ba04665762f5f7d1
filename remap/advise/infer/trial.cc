#include "remap/advise/infer/trial.h"

#include "cxxremap/index.h"
#include "remap/advise/explain/rule_tracer.h"
#include "remap/names/index/table.h"

namespace cxxremap {

std::vector<FunctionPair> MatchFunctions(const Rules& rules, const Functions& olds,
                                         const Functions& news) {
  const Index::Table table(rules, NamesOf(news), Threads::kAll);
  const std::vector<Verdict> verdicts =
      table.MatchAll(NamesOf(olds), Threads::kAll, HashesOf(olds, news));
  std::vector<FunctionPair> pairs;
  for (size_t i = 0; i < olds.size(); ++i) {
    if (table.MatchOf(verdicts[i]).found()) pairs.push_back({olds[i], news[verdicts[i].position]});
  }
  return pairs;
}

void Attribute(const Rules& rules, const std::vector<FunctionPair>& pairs, PairsByRule& by_rule) {
  RuleTracer tracer(rules);
  for (FunctionPair pair : pairs) {
    if (pair.old_function->name == pair.new_function->name) continue;
    const std::vector<const Rule*> needed =
        tracer.RulesBetween(pair.old_function->name, pair.new_function->name);
    pair.rules_needed = needed.size();
    for (const Rule* rule : needed) {
      const auto entry = by_rule.find((rule->used_by != nullptr ? rule->used_by : rule)->text);
      if (entry == by_rule.end()) continue;
      std::vector<FunctionPair>& its = entry->second;
      if (its.empty() || its.back().old_function != pair.old_function) its.push_back(pair);
    }
  }
}

}  // namespace cxxremap
