#include "remap/estimate/counterparts.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "remap/estimate/call_graph.h"

namespace cxxremap::estimate {

Counterparts::Counterparts(const instr::Data& profile, const Matches& matches,
                           const Build& old_build, const Build& new_build,
                           const std::vector<Measured>& measured, const std::vector<Id>& new_of_old)
    : matches_(matches), new_(new_build) {
  FindNewNames(old_build, new_of_old);
  const CallGraph calls(old_build);
  absl::flat_hash_set<const InstrRecord*> outlined;
  for (const Measured& old_one : measured) {
    outlined.insert(old_one.record);
    by_new_name_[new_of_old[old_one.function->name]].push_back(&old_one);
    calls.ForEachCall(*old_one.function, [&](const CallGraph::Call& call) {
      direct_calls_[old_build.functions[call.callee]] +=
          call.share * old_one.flow.blocks[call.block];
    });
  }
  for (const InstrRecord& record : profile.records) {
    if (outlined.contains(&record) || new_names_.contains(record.name)) continue;
    ready_made_.try_emplace({matches.name(record.name), record.body_hash}, &record);
  }
}

void Counterparts::FindNewNames(const Build& old_build, const std::vector<Id>& new_of_old) {
  absl::flat_hash_set<std::string_view> outlined;
  for (const Function* function : new_.functions) outlined.insert(new_.NameOf(*function));
  for (const Function* function : old_build.functions) {
    const std::string_view old_name = old_build.NameOf(*function);
    const std::string_view by_rules = matches_.name(old_name);
    const std::string_view paired = new_.outline.strings[new_of_old[function->name]];
    if (!by_rules.empty() && (paired == by_rules || !outlined.contains(by_rules))) continue;
    if (paired != by_rules) new_names_.emplace(old_name, paired);
    new_targets_[NameHash(old_name)] =
        paired.empty() ? std::nullopt : std::optional(NameHash(paired));
  }
}

const Measured* Counterparts::Of(const Function& function) const {
  const auto found = by_new_name_.find(function.name);
  if (found == by_new_name_.end()) return nullptr;
  const auto rank = [&](const Measured* each) {
    return std::pair(each->function->hash == function.hash, instr::Weight(*each->record));
  };
  return *std::max_element(found->second.begin(), found->second.end(),
                           [&](const Measured* a, const Measured* b) { return rank(a) < rank(b); });
}

const InstrRecord* Counterparts::ReadyMade(const Function& function) const {
  const auto found = ready_made_.find({new_.NameOf(function), function.hash});
  return found != ready_made_.end() ? found->second : nullptr;
}

double Counterparts::DirectCallsOf(const Measured& old_one) const {
  const auto found = direct_calls_.find(old_one.function);
  return found != direct_calls_.end() ? found->second : 0;
}

std::optional<uint64_t> Counterparts::NewTarget(uint64_t old_hash) const {
  const auto found = new_targets_.find(old_hash);
  return found != new_targets_.end() ? found->second : matches_.target(old_hash);
}

}  // namespace cxxremap::estimate
