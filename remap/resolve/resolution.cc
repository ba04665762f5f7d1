#include "remap/resolve/resolution.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cxxremap {

void Resolution::Finish() {
  DecideHashes();
  // Without a build made with -fcs-profile-generate, a context-sensitive record gets the decision
  // of the ordinary record of the same name, if there is one.
  if (new_build_ != nullptr && !context_sensitive_.empty() &&
      !new_build_->context_sensitive()->has_body_hashes()) {
    for (Decision& decision : context_sensitive_) {
      const std::optional<uint32_t> same = old_.ordinary().PositionOf(decision.old_name);
      if (!same) continue;
      // A function that has become external may be internalised, and so be local again.
      const std::string_view as_before = std::exchange(decision, ordinary_[*same]).new_name;
      if (decision.in_new_build() && as_before.size() > decision.new_name.size() &&
          BareName(as_before) == decision.new_name) {
        aliases_.push_back({decision.new_name, as_before});
      }
    }
  }
  FindReplacements();
}

void Resolution::DecideHashes() {
  hashes_.reserve(old_.hashes().size());
  for (const OldNames::Hash& hash : old_.hashes()) {
    Decision& decision = hashes_.emplace_back();
    if (hash.names.empty()) {
      decision.outcome =
          new_build_ != nullptr ? RecordOutcome::kNotFound : RecordOutcome::kNotRewritten;
    } else {
      decision = hash.bare ? DecideBareHash(hash) : ordinary_[hash.names.front()];
    }
    if (decision.moves()) new_hashes_.emplace(hash.value, NameHash(decision.new_name));
  }
}

// Functions of several files may share the hash. It follows those that have a match, if they agree.
Decision Resolution::DecideBareHash(const OldNames::Hash& hash) {
  std::vector<const Decision*> matched;
  for (const uint32_t position : hash.names) {
    if (IsUsable(ordinary_[position].outcome)) matched.push_back(&ordinary_[position]);
  }
  if (matched.empty()) matched.push_back(&ordinary_[hash.names.front()]);

  Decision decision = *matched.front();
  decision.old_name = llvm::StringRef(BareName(decision.old_name)).copy(arena_);
  decision.new_name = llvm::StringRef(BareName(decision.new_name)).copy(arena_);
  const auto agrees = [&](const Decision* other) {
    return BareName(other->new_name) == decision.new_name;
  };
  if (!llvm::all_of(matched, agrees))
    return {decision.old_name, decision.old_name, RecordOutcome::kAmbiguous};
  if (Fits(decision.outcome) && !decision.moves()) {
    decision.outcome = RecordOutcome::kUnchanged;  // At most its file moved.
  }
  return decision;
}

void Resolution::FindReplacements() {
  const bool is_front_end = old_.convention() == Convention::kFrontEnd && new_build_ != nullptr;
  if (!is_front_end && context_sensitive_.empty()) return;
  for (const Use& use : old_.uses()) {
    if (!use.has_body_hash) continue;
    const Decision& decision = DecisionOf(use);
    NewRecord record = {decision.new_name, use.body_hash};
    if (is_front_end && decision.in_new_build()) {
      // A clang before 22 wants the long hash, which only its own build has.
      for (const uint64_t hash : new_build_->BodyHashes(decision.position)) {
        if (ComparableHash(Convention::kFrontEnd, hash) == use.body_hash) record.body_hash = hash;
      }
    }
    if (record.name != NewName(decision.old_name) || record.body_hash != use.body_hash) {
      replacements_.try_emplace({decision.old_name, use.body_hash}, record);
    }
  }
}

std::string_view Resolution::NewName(std::string_view old_name) const {
  if (const auto position = old_.ordinary().PositionOf(old_name))
    return ordinary_[*position].new_name;
  const std::optional<uint32_t> position = old_.context_sensitive().PositionOf(old_name);
  return position ? context_sensitive_[*position].new_name : old_name;
}

uint64_t Resolution::NewHash(uint64_t old_hash) const {
  const auto found = new_hashes_.find(old_hash);
  return found != new_hashes_.end() ? found->second : old_hash;
}

bool Resolution::HasMatch(std::string_view old_name) const {
  const std::optional<uint32_t> position = old_.ordinary().PositionOf(old_name);
  return position && ordinary_[*position].in_new_build() && Fits(ordinary_[*position].outcome);
}

bool Resolution::IsSameBody(uint64_t old_hash, uint64_t new_hash) const {
  const std::optional<HashKind> kind = HashKindOf(old_.convention(), false);
  return !kind || SameBody(*kind, old_hash, new_hash);
}

const Renaming::NewRecord* Resolution::Replacement(std::string_view old_name,
                                                   uint64_t body_hash) const {
  if (replacements_.empty()) return nullptr;
  const auto found = replacements_.find(std::pair(old_name, body_hash));
  return found != replacements_.end() ? &found->second : nullptr;
}

std::optional<RecordOutcome> Resolution::WhyLeftOut(std::string_view old_name,
                                                    uint64_t body_hash) const {
  if (verdicts_ == nullptr) return std::nullopt;
  const auto found = verdicts_->left_out.find(std::pair(old_name, body_hash));
  return found != verdicts_->left_out.end() ? std::optional(found->second) : std::nullopt;
}

Linkage Resolution::NewLinkage(std::string_view old_name) const {
  const std::optional<uint32_t> position = old_.ordinary().PositionOf(old_name);
  if (!position) return Linkage::kUnknown;
  const Decision& decision = ordinary_[*position];
  if (decision.in_new_build() &&
      new_build_->names()[decision.position].binding != Linkage::kUnknown) {
    return new_build_->names()[decision.position].binding;
  }
  const Linkage linkage = MangledLinkage(ProfileName::Split(decision.new_name).symbol);
  return linkage != MangledLinkage(ProfileName::Split(old_name).symbol) ? linkage
                                                                        : Linkage::kUnknown;
}

std::vector<std::string_view> Resolution::NewCompileUnits(std::string_view old_name) const {
  const std::optional<uint32_t> position = old_.ordinary().PositionOf(old_name);
  if (!position || !ordinary_[*position].in_new_build()) return {};
  return new_build_->CompileUnits(ordinary_[*position].position);
}

const Decision& Resolution::DecisionOf(const Use& use) const {
  if (use.in == Use::In::kNames) return ordinary_[use.position];
  return (use.in == Use::In::kHashes ? hashes_ : context_sensitive_)[use.position];
}

const NewBuild* Resolution::BuildOf(const Use& use) const {
  return use.in == Use::In::kContextSensitive ? new_build_->context_sensitive() : new_build_;
}

namespace {

RecordOutcome AfterPlacing(Placed placed, RecordOutcome outcome) {
  if (placed == Placed::kUnlisted) return Fits(outcome) ? outcome : RecordOutcome::kUnchanged;
  if (placed == Placed::kAsMatched || !Fits(outcome)) return outcome;
  return placed == Placed::kOtherBody ? RecordOutcome::kBodyChanged : RecordOutcome::kNotFound;
}

// The outcome of the samples that found a place, or of all if none did. `outcome` is that of the
// function's name and checksum.
RecordOutcome AfterCarrying(Carried::How how, RecordOutcome outcome) {
  if (how == Carried::kLost) return IsMatched(outcome) ? RecordOutcome::kBodyChanged : outcome;
  if (how == Carried::kAsMatched || (how == Carried::kInPlace && Fits(outcome))) return outcome;
  return RecordOutcome::kEstimated;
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
    if (decision.outcome == RecordOutcome::kEstimated && !IsSamples(old_.convention()))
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

std::vector<Finding> Resolution::Findings(std::vector<uint32_t>* of_uses) const {
  const std::vector<Use>& uses = old_.uses();
  std::vector<RecordOutcome> outcomes(uses.size());
  std::vector<uint32_t> to_judge(uses.size());
  std::iota(to_judge.begin(), to_judge.end(), 0);
  if (of_uses != nullptr) {
    of_uses->resize(uses.size());
  } else {
    old_.DropRedundantMentions(to_judge);
  }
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

  const auto judge_all = [&](auto is_due) {
    for (const uint32_t i : to_judge) {
      const Use& use = uses[i];
      if (!is_due(use)) continue;
      Finding finding = FindingOf(use, changed);
      if (!placed_.empty()) finding.outcome = AfterPlacing(placed_[i], finding.outcome);
      const Carried carried = carried_.empty() ? Carried() : carried_[i];
      finding.body_compared |= carried.how != Carried::kAsMatched;
      const RecordOutcome of_name = finding.outcome;
      finding.outcome = AfterCarrying(carried.how, of_name);
      const bool follows_caller = use.caller != NameUse::kNoCaller && !Fits(outcomes[use.caller]);
      if (follows_caller && IsUsable(finding.outcome)) {
        finding.outcome = outcomes[use.caller];
        finding.lost_with_caller = !IsUsable(finding.outcome);
      }
      // Where samples were moved, each callee has a fate of its own.
      const bool binds_callees = follows_caller || carried.how == Carried::kAsMatched ||
                                 carried.how == Carried::kByCompiler;
      outcomes[i] = binds_callees ? finding.outcome : RecordOutcome::kUnchanged;
      if (carried.lost != 0 && IsUsable(finding.outcome)) {
        Finding lost = finding;
        lost.outcome = AfterCarrying(Carried::kLost, of_name);
        lost.weight = std::min<Weight>(carried.lost, finding.weight);
        finding.weight -= lost.weight;
        add(use, lost);
      }
      const uint32_t position = add(use, finding);
      if (of_uses != nullptr) (*of_uses)[i] = position;
    }
  };
  const auto after_link = [&](const Use& use) {
    return (use.caller == NameUse::kNoCaller ? use : uses[use.caller]).in ==
           Use::In::kContextSensitive;
  };
  judge_all([&](const Use& use) { return use.role != Role::kMention && !after_link(use); });
  judge_all([&](const Use& use) { return use.role != Role::kMention && after_link(use); });
  judge_all([&](const Use& use) { return use.role == Role::kMention; });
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
