#include "remap/advise/infer/call_sites.h"

#include <algorithm>

namespace cxxremap {

template <typename Visit>
void CallSites::ForEachCommonSite(const FunctionPair& callers, Visit visit) const {
  const auto* olds = old_build_->CalleesOf(*callers.old_function);
  const auto* news = new_build_->CalleesOf(*callers.new_function);
  if (olds == nullptr || news == nullptr) return;
  for (const auto& [location, old_callee] : *olds) {
    const auto new_callee = news->find(location);
    if (new_callee == news->end() || old_callee.empty() || new_callee->second.empty()) continue;
    visit(old_build_->Find(old_callee), new_build_->Find(new_callee->second));
  }
}

CallSites::CallSites(const Build& old_build, const Build& new_build,
                     const std::vector<FunctionPair>& matched) {
  if (!old_build.has_calls() || !new_build.has_calls()) return;
  old_build_ = &old_build;
  new_build_ = &new_build;
  for (const FunctionPair& pair : matched) {
    partners_[pair.old_function] = pair.new_function;
    partners_[pair.new_function] = pair.old_function;
  }
  for (const FunctionPair& pair : matched) {
    ForEachCommonSite(pair, [this](const Function* before, const Function* after) {
      if (partners_.contains(before) || partners_.contains(after)) return;
      if (callers_[{before, after}]++ == 0) pairs_.push_back({before, after});
    });
  }
}

int CallSites::Points(const FunctionPair& pair) const {
  constexpr int kMaxPoints = 3;
  if (old_build_ == nullptr) return 0;
  const auto callers = callers_.find({pair.old_function, pair.new_function});
  int points = callers != callers_.end() ? 2 * std::min(callers->second, kMaxPoints) : 0;
  ForEachCommonSite(pair, [&](const Function* before, const Function* after) {
    const auto partner = partners_.find(before);
    points += partner != partners_.end() && partner->second == after ? 1 : 0;
  });
  return std::min(points, kMaxPoints);
}

}  // namespace cxxremap
