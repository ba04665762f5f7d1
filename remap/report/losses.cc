#include "remap/report/losses.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/pairing/name_parts.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

static_assert(kMaxLosses <= pairing::kMaxNearestQueries);

// The namespaces, classes and files that the new build has something in.
class NewScopes {
 public:
  explicit NewScopes(const std::vector<std::string_view>& names) {
    for (const std::string_view name : names) {
      for (std::string& scope : EnclosingScopes(name)) scopes_.insert(std::move(scope));
      if (const std::string_view file = ProfileName::Split(name).file; !file.empty()) {
        files_.insert({file, BaseName(file)});
      }
    }
  }

  bool LacksScope(const std::string& scope) const { return !scopes_.contains(scope); }

  // A list of bare symbols says nothing about files.
  bool LacksFile(std::string_view file) const { return !files_.empty() && !files_.contains(file); }

 private:
  absl::flat_hash_set<std::string> scopes_;
  absl::flat_hash_set<std::string_view> files_;
};

// The scope under which to list a name, and whether it is gone.
std::pair<std::string, bool> ScopeOfLoss(const Finding& finding, const NewScopes& new_scopes) {
  if (finding.lost_with_caller) return {"(inlined into lost functions)", false};
  if (finding.old_name.empty()) return {"(known only by hash)", false};
  const bool missing = finding.outcome == RecordOutcome::kNotFound;
  // The rules may have taken the name part of the way, and that part is not what is missing.
  const std::string_view name = missing ? finding.new_name : finding.old_name;
  const std::vector<std::string> scopes = EnclosingScopes(name);
  const std::string file(ProfileName::Split(name).file);
  if (missing && !file.empty() && new_scopes.LacksFile(file)) return {file, true};
  for (const std::string& scope : scopes) {
    if (missing && new_scopes.LacksScope(scope)) return {scope, true};
  }
  if (!file.empty()) return {file, false};
  return {scopes.empty() ? "(global)" : scopes.back(), false};
}

bool IsLarger(const Loss& a, const Loss& b) {
  return std::tie(b.amount.weight, b.amount.count, a.scope, a.outcome) <
         std::tie(a.amount.weight, a.amount.count, b.scope, b.outcome);
}

}  // namespace

std::vector<Loss> HottestLosses(const std::vector<Finding>& findings, Role role,
                                const std::vector<std::string_view>& new_names,
                                const std::vector<std::string_view>& unmatched_new_names) {
  std::vector<const Finding*> lost;
  for (const Finding& finding : findings) {
    if (finding.role == role && !IsUsable(finding.outcome)) lost.push_back(&finding);
  }
  if (lost.empty()) return {};

  const NewScopes new_scopes(new_names);
  std::vector<Loss> losses;
  absl::flat_hash_map<std::pair<std::string, RecordOutcome>, size_t> positions;
  for (const Finding* finding : lost) {
    const auto [scope, gone] = ScopeOfLoss(*finding, new_scopes);
    const auto [entry, is_new] = positions.try_emplace({scope, finding->outcome}, losses.size());
    if (is_new) losses.push_back({finding->outcome, scope, gone, {}, {}, {}});
    Loss& loss = losses[entry->second];
    loss.amount += {1, finding->weight};
    if (loss.hottest.size() < kMaxHottest) loss.hottest.push_back(*finding);
  }
  std::sort(losses.begin(), losses.end(), IsLarger);
  losses.resize(std::min(losses.size(), kMaxLosses));

  std::vector<std::string_view> queries;
  queries.reserve(losses.size());
  for (const Loss& loss : losses) {
    queries.push_back(loss.hottest.front().lost_with_caller ||
                              loss.outcome == RecordOutcome::kBodyChanged
                          ? ""
                          : loss.hottest.front().new_name);
  }
  const std::vector<std::string_view> nearest = pairing::NearestNames(queries, unmatched_new_names);
  for (size_t i = 0; i < losses.size(); ++i) losses[i].nearest = nearest[i];
  return losses;
}

}  // namespace cxxremap
