#include "remap/report/report.h"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Parallel.h"
#include "remap/advise/explain/rule_usage.h"
#include "remap/names/rules/rule.h"
#include "remap/support/for_each_range.h"

namespace cxxremap {
namespace {

std::vector<std::string_view> UnmatchedNewNames(const Resolution& resolution,
                                                const NewBuild& new_build) {
  std::vector<std::string_view> names = new_build.Spellings();
  for (const Decision& decision : resolution.decisions()) {
    if (decision.in_new_build()) names[decision.position] = {};
  }
  names.erase(std::remove(names.begin(), names.end(), ""), names.end());
  return names;
}

std::vector<Finding> HottestFirst(const std::vector<Finding>& findings) {
  std::vector<std::pair<Weight, const Finding*>> order;  // Ties keep the profile's order.
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.emplace_back(~finding.weight, &finding);
  llvm::parallelSort(order.begin(), order.end());
  std::vector<Finding> sorted;
  sorted.reserve(findings.size());
  for (const auto& [key, finding] : order) sorted.push_back(*finding);
  return sorted;
}

using RuleAmounts = absl::flat_hash_map<const Rule*, Amount>;

RuleAmounts TraceRules(llvm::ArrayRef<Finding> findings, Role role, const Rules& rules) {
  RuleTracer tracer(rules);
  RuleAmounts amounts;
  for (const Finding& finding : findings) {
    if (finding.role != role || finding.outcome != RecordOutcome::kRenamed) continue;
    llvm::SmallPtrSet<const Rule*, 4> lines;  // A preset counts as its one `use` line.
    for (const Rule* rule : tracer.RulesBetween(finding.old_name, finding.new_name)) {
      const Rule* line = rule->used_by != nullptr ? rule->used_by : rule;
      if (lines.insert(line).second) amounts[line] += {1, finding.weight};
    }
  }
  return amounts;
}

std::vector<RuleGain> RuleGains(llvm::ArrayRef<Finding> findings, Role role, const Rules& rules) {
  // Functions come before their targets, and each thread should get as many.
  while (!findings.empty() && findings.back().role != role) findings = findings.drop_back();
  RuleAmounts amounts;
  std::mutex adding;
  ForEachShare(findings.size(), [&](size_t begin, size_t end) {
    const RuleAmounts share = TraceRules(findings.slice(begin, end - begin), role, rules);
    const std::lock_guard lock(adding);
    for (const auto& [rule, amount] : share) amounts[rule] += amount;
  });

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

Report Report::Of(const Resolution& resolution, const Rules& rules, const NewBuild& new_build,
                  const estimate::Estimates* estimates) {
  Report report;
  const std::vector<Finding> findings = resolution.Findings();
  for (const Finding& finding : findings) report.tally.Add(finding);
  const Role role = report.tally.MainRole();
  report.rules = RuleGains(findings, role, rules);
  report.findings = HottestFirst(findings);
  report.losses = HottestLosses(report.findings, role, new_build.Spellings(),
                                UnmatchedNewNames(resolution, new_build));
  report.estimates = estimates;
  report.unprofiled =
      ListUnprofiled(NewFunctions::Of(new_build, findings, report.estimates), report.losses);
  // A linker matches by name alone, so there is no body to compare.
  report.by_names_alone =
      report.tally.has_uncompared_bodies() && new_build.convention() != Convention::kLinker;
  return report;
}

}  // namespace cxxremap
