// The part of Resolution that judges each use of a name: will the compiler get this weight?

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/resolve/resolution.h"

namespace cxxremap {
namespace {

RecordOutcome OnceItIs(Placed placed, RecordOutcome outcome) {
  if (placed == Placed::kUnlisted) return Fits(outcome) ? outcome : RecordOutcome::kUnchanged;
  if (placed == Placed::kAsMatched || !Fits(outcome)) return outcome;
  return placed == Placed::kOtherBody ? RecordOutcome::kBodyChanged : RecordOutcome::kNotFound;
}

}  // namespace

// `changed` has the new names of the functions whose body changed, as far as they have been seen.
Finding Resolution::FindingOf(const Use& use, NameSet& changed) const {
  const Decision& decision = DecisionOf(use);
  const uint64_t hash = use.in == Use::In::kHashes ? old_.hashes()[use.position].value : 0;
  Finding finding = {use.role,          decision.outcome,  false,     hash,
                     decision.old_name, decision.new_name, use.weight};
  if (decision.in_new_build() && use.in != Use::In::kContextSensitive)
    finding.position = decision.position;
  if (use.role != Role::kFunction) {
    // A record can be offered under several names, but a target has only one.
    if (decision.one_of_several && Fits(finding.outcome))
      finding.outcome = RecordOutcome::kNotRewritten;
    return finding;
  }
  if (use.has_body_hash) {
    // A partner from the outlines gets only the records that an estimate was made from.
    if (decision.outcome == RecordOutcome::kEstimated)
      finding.outcome = RecordOutcome::kBodyChanged;
    finding.outcome = WhyLeftOut(decision.old_name, use.body_hash).value_or(finding.outcome);
  }
  if (!use.has_body_hash || !decision.in_new_build() || !Fits(finding.outcome)) return finding;

  const bool after_link = use.in == Use::In::kContextSensitive;
  // N is a hash of the module's bitcode, and so differs between the instrumented and the final
  // build.
  if (after_link && decision.new_name.find(kLlvmMarker) != std::string_view::npos) {
    finding.outcome = RecordOutcome::kNotFound;
    finding.promoted = true;
    return finding;
  }
  const absl::Span<const uint64_t> hashes = BuildOf(use)->BodyHashes(decision.position);
  const HashKind kind = *HashKindOf(old_.convention(), after_link);
  finding.body_compared = !hashes.empty();
  const auto is_same = [&](uint64_t each) { return SameBody(kind, each, use.body_hash); };
  const std::string_view symbol = ProfileName::Split(decision.new_name).symbol;
  if (finding.body_compared ? llvm::none_of(hashes, is_same)
                            : after_link && changed.contains(symbol)) {
    finding.outcome = RecordOutcome::kBodyChanged;
    if (!after_link && !context_sensitive_.empty()) changed.insert(symbol);
  }
  return finding;
}

std::vector<Finding> Resolution::Findings(std::vector<uint32_t>* of_calls) const {
  const std::vector<Use>& uses = old_.uses();
  std::vector<RecordOutcome> outcomes(uses.size());
  std::vector<uint32_t> of_uses(uses.size());
  std::vector<Finding> findings;
  findings.reserve(ordinary_.size());
  NameSet changed;

  // Uses that are alike add up. Most names have only one kind, so each remembers its first finding.
  using Key = std::tuple<Use::In, uint32_t, Role, RecordOutcome, uint64_t>;
  absl::flat_hash_map<Key, uint32_t> positions;
  std::vector<std::pair<uint32_t, uint64_t>> firsts(ordinary_.size(), {Decision::kNone, 0});
  const auto add = [&](const Use& use, const Finding& finding) {
    uint32_t position = findings.size();
    auto* first = use.in == Use::In::kNames ? &firsts[use.position] : nullptr;
    if (first != nullptr && first->first == Decision::kNone) {
      *first = {position, use.body_hash};
    } else if (first != nullptr && first->second == use.body_hash &&
               findings[first->first].role == use.role &&
               findings[first->first].outcome == finding.outcome) {
      position = first->first;
    } else {
      position = positions
                     .try_emplace({use.in, use.position, use.role, finding.outcome, use.body_hash},
                                  position)
                     .first->second;
    }
    if (position == findings.size()) {
      findings.push_back(finding);
    } else {
      findings[position].weight += finding.weight;
    }
    return position;
  };

  std::vector<bool> counted(ordinary_.size());
  const auto judge_all = [&](auto is_due) {
    for (size_t i = 0; i < uses.size(); ++i) {
      const Use& use = uses[i];
      if (!is_due(use)) continue;
      if (const std::optional<uint32_t> position = old_.OrdinaryPosition(use)) {
        if (use.role == Role::kMention && counted[*position]) continue;
        counted[*position] = true;
      }
      Finding finding = FindingOf(use, changed);
      if (!placed_.empty()) finding.outcome = OnceItIs(placed_[i], finding.outcome);
      if (use.caller != NameUse::kNoCaller && IsUsable(finding.outcome) &&
          !Fits(outcomes[use.caller])) {
        finding.outcome = outcomes[use.caller];
        finding.lost_with_caller = !IsUsable(finding.outcome);
      }
      outcomes[i] = finding.outcome;
      of_uses[i] = add(use, finding);
    }
  };
  const auto after_link = [&](const Use& use) {
    return (use.caller == NameUse::kNoCaller ? use : uses[use.caller]).in ==
           Use::In::kContextSensitive;
  };
  judge_all([&](const Use& use) { return use.role != Role::kMention && !after_link(use); });
  judge_all([&](const Use& use) { return use.role != Role::kMention && after_link(use); });
  judge_all([&](const Use& use) { return use.role == Role::kMention; });
  for (size_t i = 0; i < uses.size() && of_calls != nullptr; ++i) {
    if (IsTarget(uses[i].role)) of_calls->push_back(of_uses[i]);
  }
  return findings;
}

std::vector<Finding> Resolution::RecordFindings() const {
  std::vector<Finding> findings;
  NameSet changed;
  for (const Use& use : old_.uses()) {
    if (use.has_body_hash) findings.push_back(FindingOf(use, changed));
  }
  return findings;
}

}  // namespace cxxremap
