#include "remap/resolve/plan.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"
#include "remap/resolve/instances.h"
#include "remap/support/for_each_range.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"

namespace cxxremap {
namespace {

Fate FateWithoutMatch(Outcome outcome) {
  if (outcome == Outcome::kAmbiguous) return Fate::kAmbiguous;
  return outcome == Outcome::kMissing ? Fate::kNotFound : Fate::kUnparseable;
}

Fate FateOf(Rewrite::Outcome outcome) {
  switch (outcome) {
    case Rewrite::Outcome::kUnchanged:
      return Fate::kUnchanged;
    case Rewrite::Outcome::kRewritten:
      return Fate::kRenamed;
    case Rewrite::Outcome::kUnsettled:
    case Rewrite::Outcome::kUnverified:
      return Fate::kNotRewritten;
    case Rewrite::Outcome::kUnparseable:
    case Rewrite::Outcome::kTooComplex:
      break;
  }
  return Fate::kUnparseable;
}

}  // namespace

Plan::Plan(OldNames old_names, const Rules& rules, const NewBuild* new_build,
           const std::vector<std::string_view>& old_build)
    : new_build_(new_build), old_(std::move(old_names)) {
  const std::vector<std::string_view> none;
  old_.Recognize(rules, old_build, new_build_ != nullptr ? new_build_->names() : none);

  ReserveOnLargePages(decisions_, old_.names().size());
  for (const std::string_view name : old_.names()) decisions_.push_back({name, name});
  const Rewriter rewriter(rules);
  if (new_build_ != nullptr) {
    MatchNames(rewriter);
  } else {
    RewriteNames(rewriter);
  }

  AvoidCollisions(
      decisions_,
      [&](std::string_view name) { return new_build_ != nullptr && new_build_->HasSpelling(name); },
      store_);
  Instances set_aside;
  for (const Decision& decision : decisions_) {
    if (decision.set_aside) set_aside.Add(decision.old_name);
  }
  set_aside.Warn("given the suffix " + std::string(kUnmatchedSuffix) +
                     ", so as not to pass for a new function",
                 warnings_);
  DecideHashes();
}

void Plan::MatchNames(const Rewriter& rewriter) {
  const Mapping mapping(new_build_->index(), old_.names(), Threads::kAll);
  std::mutex store_in_use;
  const auto keep = [&](std::string name) {
    const std::lock_guard lock(store_in_use);
    return store_.Keep(std::move(name));
  };
  const auto decide = [&](size_t i, const Match& match) {
    Decision& decision = decisions_[i];
    if (match.found()) {
      std::string name = mapping.ProfileName(i);
      decision.fate = name == decision.old_name ? Fate::kUnchanged : Fate::kRenamed;
      decision.in_new_build = true;
      decision.position = match.position;
      decision.verbatim = name == match.name;
      decision.new_name = decision.verbatim ? match.name : keep(std::move(name));
      return;
    }
    decision.fate = FateWithoutMatch(match.outcome);
    if (decision.fate == Fate::kAmbiguous) return;
    Rewrite rewrite = rewriter.Apply(decision.old_name);
    if (rewrite.outcome == Rewrite::Outcome::kRewritten)
      decision.new_name = keep(std::move(rewrite.name));
  };
  ForEachRange(mapping.size(), Threads::kAll, [&](size_t begin, size_t end) {
    // In a loop of their own, the cache misses overlap.
    std::vector<Match> matches;
    matches.reserve(end - begin);
    for (size_t i = begin; i < end; ++i) matches.push_back(mapping.match(i));
    for (size_t i = 0; i < matches.size(); ++i) {
      if (i + kPrefetchAhead < matches.size()) PrefetchText(matches[i + kPrefetchAhead].name);
      decide(begin + i, matches[i]);
    }
  });

  Instances reused;
  for (size_t i = 0; i < mapping.size(); ++i) {
    if (mapping.match(i).name_reused) reused.Add(mapping.old_name(i));
  }
  reused.Warn(kReusedRemark, warnings_);
}

void Plan::RewriteNames(const Rewriter& rewriter) {
  std::map<std::string, Instances> unsettled;  // By rule.
  for (Decision& decision : decisions_) {
    Rewrite rewrite = rewriter.Apply(decision.old_name);
    decision.fate = FateOf(rewrite.outcome);
    if (decision.fate == Fate::kRenamed) decision.new_name = store_.Keep(std::move(rewrite.name));
    if (!rewrite.rule.empty()) unsettled[rewrite.rule].Add(decision.old_name);
  }
  for (const auto& [rule, names] : unsettled) {
    names.Warn("not rewritten, because a rule allows several spellings (" + rule + ")", warnings_);
  }
}

void Plan::DecideHashes() {
  hash_decisions_.reserve(old_.hashes().size());
  for (const OldNames::Hash& hash : old_.hashes()) {
    Decision& decision = hash_decisions_.emplace_back();
    if (hash.bearers.empty()) {
      decision.fate = new_build_ != nullptr ? Fate::kNotFound : Fate::kNotRewritten;
    } else {
      decision = hash.bare ? DecideBareHash(hash) : decisions_[hash.bearers.front()];
    }
    if (decision.new_name != decision.old_name) {
      new_hashes_.emplace(hash.value, NameHash(decision.new_name));
    }
  }
}

// Functions of several files may share the hash. It follows those that have a match, if they agree.
Decision Plan::DecideBareHash(const OldNames::Hash& hash) {
  std::vector<const Decision*> bearers;
  for (const uint32_t position : hash.bearers) {
    if (Fits(decisions_[position].fate)) bearers.push_back(&decisions_[position]);
  }
  if (bearers.empty()) bearers.push_back(&decisions_[hash.bearers.front()]);

  Decision decision = *bearers.front();
  decision.old_name = store_.Keep(BareName(decision.old_name));
  decision.new_name = store_.Keep(BareName(decision.new_name));
  const auto agrees = [&](const Decision* other) {
    return BareName(other->new_name) == decision.new_name;
  };
  if (!std::all_of(bearers.begin(), bearers.end(), agrees)) {
    return {decision.old_name, decision.old_name, Fate::kAmbiguous};
  }
  if (Fits(decision.fate) && decision.new_name == decision.old_name) {
    decision.fate = Fate::kUnchanged;  // At most its file moved.
  }
  return decision;
}

std::string_view Plan::NewName(std::string_view old_name) const {
  const std::optional<uint32_t> position = old_.PositionOf(old_name);
  return position ? decisions_[*position].new_name : old_name;
}

uint64_t Plan::NewHash(uint64_t old_hash) const {
  const auto found = new_hashes_.find(old_hash);
  return found != new_hashes_.end() ? found->second : old_hash;
}

void Plan::ForEachFinding(absl::FunctionRef<void(const Finding&)> visit) const {
  std::vector<bool> counted(old_.names().size());
  const auto count = [&](const OldNames::Use& use) {
    const OldNames::Hash* hash = use.hashed ? &old_.hashes()[use.name] : nullptr;
    if (hash == nullptr || !hash->bearers.empty()) {
      const uint32_t position = hash == nullptr ? use.name : hash->bearers.front();
      if (use.role == Role::kMention && counted[position]) return;
      counted[position] = true;
    }
    const Decision& decision = (use.hashed ? hash_decisions_ : decisions_)[use.name];
    const bool body_changed = decision.in_new_build && use.body_hash &&
                              new_build_->BodyDiffers(decision.position, *use.body_hash);
    visit({use.role, body_changed ? Fate::kBodyChanged : decision.fate,
           hash == nullptr ? 0 : hash->value, decision.old_name, decision.new_name, use.weight});
  };
  for (const bool mentions : {false, true}) {
    for (const OldNames::Use& use : old_.uses()) {
      if ((use.role == Role::kMention) == mentions) count(use);
    }
  }
}

}  // namespace cxxremap
