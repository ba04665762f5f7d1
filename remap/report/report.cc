#include "remap/report/report.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/explain/rule_usage.h"
#include "remap/rules/rule.h"

namespace cxxremap {
namespace {

std::vector<std::string_view> UnmatchedNewNames(const Plan& plan, const NewBuild& new_build) {
  std::vector<std::string_view> names = new_build.names();
  for (const Decision& decision : plan.decisions()) {
    if (decision.in_new_build) names[decision.position] = {};
  }
  names.erase(std::remove(names.begin(), names.end(), ""), names.end());
  return names;
}

std::vector<Finding> HottestFirst(const std::vector<Finding>& findings) {
  std::vector<std::pair<Weight, const Finding*>> order;  // Ties keep the profile's order.
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.emplace_back(~finding.weight, &finding);
  std::sort(order.begin(), order.end());
  std::vector<Finding> sorted;
  sorted.reserve(findings.size());
  for (const auto& [key, finding] : order) sorted.push_back(*finding);
  return sorted;
}

std::vector<RuleGain> RuleGains(const std::vector<Finding>& findings, Role role,
                                const Rules& rules) {
  RuleTracer tracer(rules);
  absl::flat_hash_map<const Rule*, Amount> amounts;
  for (const Finding& finding : findings) {
    if (finding.role != role || finding.fate != Fate::kRenamed) continue;
    absl::flat_hash_set<const Rule*> lines;  // A preset counts as its one `use` line.
    for (const Rule* rule : tracer.RulesBetween(finding.old_name, finding.new_name)) {
      lines.insert(rule->used_by != nullptr ? rule->used_by : rule);
    }
    for (const Rule* rule : lines) amounts[rule] += {1, finding.weight};
  }

  std::vector<RuleGain> gains;
  gains.reserve(amounts.size());
  for (const auto& [rule, amount] : amounts)
    gains.push_back({rule->Location(), rule->text, amount});
  std::sort(gains.begin(), gains.end(), [](const RuleGain& a, const RuleGain& b) {
    return std::tie(b.amount.weight, b.amount.count, a.text, a.location) <
           std::tie(a.amount.weight, a.amount.count, b.text, b.location);
  });
  return gains;
}

}  // namespace

Report Report::Of(const Plan& plan, const Rules& rules, const NewBuild& new_build) {
  Report report;
  std::vector<Finding> findings;
  plan.ForEachFinding(
      [&](const Finding& finding) { report.tally.Add(findings.emplace_back(finding)); });
  const Role role = report.tally.MainRole();
  report.rules = RuleGains(findings, role, rules);
  report.findings = HottestFirst(findings);
  report.losses =
      HottestLosses(report.findings, role, new_build.names(), UnmatchedNewNames(plan, new_build));
  return report;
}

Gate ApplyGate(const Tally& tally, double min_percent) {
  // In whole billionths, since a double holds neither 99.9 nor a large weight exactly.
  constexpr uint64_t kBillion = 1'000'000'000;
  const auto minimum = static_cast<uint64_t>(std::llround(min_percent * (kBillion / 100.0)));
  const Role role = tally.MainRole();
  return {min_percent, Share(tally.Fitting(role), tally.Total(role), kBillion) >= minimum};
}

}  // namespace cxxremap
