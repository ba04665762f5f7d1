#include "remap/resolve/resolution.h"

#include <optional>
#include <utility>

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

}  // namespace cxxremap
