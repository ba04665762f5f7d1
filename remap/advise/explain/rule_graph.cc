#include "remap/advise/explain/rule_graph.h"

#include <algorithm>
#include <string>

#include "remap/names/rules/equation_terms.h"

namespace cxxremap {

RuleGraph::RuleGraph(const RuleSet& rules)
    : set_(rules), rules_(rules.equivalences()), operands_(rules_) {
  for (uint32_t index = 0; index < rules.rules().size(); ++index) {
    const Rule& rule = rules.rules()[index];
    for (const Equation& equation : rule.equations) {
      const EquationTerms terms = TermsOf(equation, operands_);
      Connect(terms.old_side, terms.new_side, index);
    }
    if (rule.kind != Rule::Kind::kTag) continue;
    const auto add = [&](std::string_view text) {
      const TagOperand operand = {text, operands_.factory().Leaf(Kind::kText, text), index};
      if (TagPattern::HasWildcard(text)) {
        wildcard_tags_.emplace_back(TagPattern::Parse(text).value_or(TagPattern()), operand);
      } else {
        literal_tags_[text].push_back(operand);
      }
      return operand.node;
    };
    const Term* old_side = add(rule.old_side);
    Connect(old_side, add(rule.new_side), index);
  }
}

void RuleGraph::Connect(const Term* a, const Term* b, uint32_t rule) {
  steps_[NodeOf(a)].push_back({a, b, rule});
  steps_[NodeOf(b)].push_back({b, a, rule});
}

const Term* RuleGraph::Essential(const Term* term) const {
  while (term->IsWrapper() && SignatureOf(*term, rules_) == term->left->key) term = term->left;
  return term;
}

const std::vector<RuleGraph::Step>& RuleGraph::Route(Fingerprint from, Fingerprint to) {
  const auto [cached, added] = routes_.try_emplace({from, to});
  std::vector<Step>& route = cached->second;
  if (!added) return route;

  absl::flat_hash_map<Fingerprint, const Step*> reached_by = {{from, nullptr}};
  std::vector<Fingerprint> queue = {from};
  for (size_t next = 0; next < queue.size() && !reached_by.contains(to); ++next) {
    const auto steps = steps_.find(queue[next]);
    if (steps == steps_.end()) continue;
    for (const Step& step : steps->second) {
      const Fingerprint node = NodeOf(step.to);
      if (reached_by.try_emplace(node, &step).second) queue.push_back(node);
    }
  }
  for (const Step* step = reached_by[to]; step != nullptr; step = reached_by[NodeOf(step->from)]) {
    route.push_back(*step);
  }
  std::reverse(route.begin(), route.end());
  return route;
}

std::vector<const RuleGraph::TagOperand*> RuleGraph::OperandsMatching(
    std::string_view tag, std::string_view scope) const {
  std::vector<const TagOperand*> matching;
  const auto add = [&](const TagOperand& operand) {
    const std::vector<std::string>& scopes = set_.rules()[operand.rule].scopes;
    if (scopes.empty() || std::count(scopes.begin(), scopes.end(), scope) > 0)
      matching.push_back(&operand);
  };
  if (const auto literal = literal_tags_.find(tag); literal != literal_tags_.end()) {
    std::for_each(literal->second.begin(), literal->second.end(), add);
  }
  for (const auto& [pattern, operand] : wildcard_tags_) {
    if (tag != kNoTag && pattern.Matches(tag)) add(operand);
  }
  return matching;
}

std::vector<uint32_t> RuleGraph::TagRoute(std::string_view from, std::string_view to,
                                          std::string_view scope) {
  const std::vector<const TagOperand*> starts = OperandsMatching(from, scope);
  const std::vector<const TagOperand*> ends = OperandsMatching(to, scope);
  if (starts.empty() || ends.empty()) return {};
  for (const TagOperand* start : starts) {
    const auto same_rule = [&](const TagOperand* end) { return end->rule == start->rule; };
    if (std::any_of(ends.begin(), ends.end(), same_rule)) return {start->rule};
  }
  std::vector<uint32_t> rules;
  for (const Step& step : Route(starts[0]->node->key, ends[0]->node->key))
    rules.push_back(step.rule);
  // Without a route, it is two overlapping patterns that link them.
  return rules.empty() ? std::vector{starts[0]->rule, ends[0]->rule} : rules;
}

}  // namespace cxxremap
