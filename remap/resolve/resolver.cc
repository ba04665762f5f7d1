#include "remap/resolve/resolver.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/rewrite/renumberer.h"
#include "remap/resolve/collisions.h"
#include "remap/resolve/matching.h"
#include "remap/resolve/rewriting.h"
#include "remap/resolve/shared_warning.h"

namespace cxxremap {
namespace {

// Rules that chain, or that hold at only some places of a name, give it several old spellings.
constexpr size_t kGuessesPerName = 8;

// Before LLVM 18, an IR profile had a colon after a local function's path. The index takes a colon
// to follow a base name, so such names get a semicolon while they are decided.
class OldSeparators {
 public:
  OldSeparators(Convention convention, const NewBuild* new_build, llvm::BumpPtrAllocator& arena)
      : is_ir_(convention == Convention::kIr),
        build_uses_colon_(new_build != nullptr && new_build->uses_colon()),
        arena_(arena) {}

  // A decision for each name, to keep it. If the profile has a name in both forms, the two join.
  Decisions StartDecisions(const std::vector<std::string_view>& names) {
    Decisions decisions;
    decisions.list.reserve(names.size());
    for (std::string_view name : names) {
      if (is_ir_) {
        if (ProfileName parts = ProfileName::Split(name); parts.UseSemicolon()) {
          name = llvm::StringRef(parts.Join()).copy(arena_);
          had_colon_.emplace(name, decisions.list.size());
        }
      }
      decisions.list.push_back({name, name});
    }
    for (uint32_t i = 0; i < names.size() && !had_colon_.empty(); ++i) {
      if (const auto same = had_colon_.find(names[i]); same != had_colon_.end())
        decisions.list[i].joins = same->second;
    }
    return decisions;
  }

  // A new name for the decision's record, with a colon if the old name had one or the new build's
  // clang wants one.
  std::string_view AsWritten(const Decision& decision, std::string_view name) const {
    if (!is_ir_ || !(build_uses_colon_ || had_colon_.contains(decision.old_name))) return name;
    ProfileName parts = ProfileName::Split(name);
    if (parts.UseColon()) return llvm::StringRef(parts.Join()).copy(arena_);
    return name;
  }

  // Gives the decisions their old names as the profile spells them, and new names to match.
  void Restore(const std::vector<std::string_view>& names, Decisions& decisions) const {
    for (auto [name, decision] : llvm::zip(names, decisions.list)) {
      decision.new_name = AsWritten(decision, decision.new_name);
      decision.old_name = name;
      if (decision.outcome == RecordOutcome::kUnchanged && decision.moves())
        decision.outcome = RecordOutcome::kRenamed;
    }
  }

 private:
  bool is_ir_;
  bool build_uses_colon_;
  llvm::BumpPtrAllocator& arena_;
  NameMap<uint32_t> had_colon_;  // The position of each such name, by its form with a semicolon.
};

void WarnOfSetAside(const Decisions& decisions, std::vector<std::string>& warnings) {
  SharedWarning set_aside;
  for (const Decision& decision : decisions.list) {
    if (decision.set_aside) set_aside.Add(decision.old_name);
  }
  set_aside.Warn("given the suffix " + std::string(kUnmatchedSuffix) +
                     ", so as not to pass for a new function",
                 warnings);
}

// A profile may have hashed a suffix that its reader will strip.
std::vector<std::string_view> NamesToGuessFrom(const NewBuild* build) {
  if (build == nullptr) return {};
  std::vector<std::string_view> names = build->Spellings();
  for (const NewName& each : build->names()) {
    if (build->convention() == Convention::kSamplesWithoutUniq &&
        each.given.find(kUniqMarker) != std::string_view::npos) {
      names.push_back(each.given);
    }
  }
  return names;
}

// One round of guesses, which ends early once every hash has a name.
void GuessFrom(const std::vector<std::string_view>& names, OldNames& old_names,
               absl::FunctionRef<void(std::string_view)> guess) {
  for (size_t i = 0; i < names.size() && old_names.has_unknown_hashes(); ++i) guess(names[i]);
  old_names.FinishRoundOfGuesses();
}

// Compares the control-flow hashes of two of a profile's names. It gathers them on first use.
class OldBodies {
 public:
  OldBodies(const OldNames& names, bool context_sensitive)
      : names_(names), context_sensitive_(context_sensitive) {}

  bool any() { return !Hashes().empty(); }

  std::optional<uint64_t> Of(uint32_t position) {
    const auto hash = Hashes().find(position);
    return hash != Hashes().end() ? std::optional(hash->second) : std::nullopt;
  }

  CanAddUp HaveOneBody() {
    const bool can_merge = names_.kind() != ProfileKind::kBoltYaml;
    return [this, can_merge](uint32_t a, uint32_t b) { return can_merge && MayBeOne(a, b); };
  }

  // Only an instrumentation profile can hold two bodies of one function under one name.
  CanAddUp CanShareName() {
    if (!IsInstrumentation(names_.convention())) return HaveOneBody();
    return [](uint32_t, uint32_t) { return true; };
  }

 private:
  bool MayBeOne(uint32_t a, uint32_t b) {
    if (!Hashes().contains(a) || !Hashes().contains(b))
      return Hashes().contains(a) == Hashes().contains(b);
    const HashKind kind = *HashKindOf(names_.convention(), context_sensitive_);
    return SameBody(kind, Hashes()[a], Hashes()[b]);
  }

  absl::flat_hash_map<uint32_t, uint64_t>& Hashes() {
    if (hashes_) return *hashes_;
    hashes_.emplace();
    for (const OldNames::Use& use : names_.uses()) {
      if (!use.has_body_hash ||
          (use.in == OldNames::Use::In::kContextSensitive) != context_sensitive_)
        continue;
      const std::optional<uint32_t> position =
          context_sensitive_ ? use.position : names_.OrdinaryPosition(use);
      if (!position) continue;
      uint64_t& least = hashes_->try_emplace(*position, use.body_hash).first->second;
      least = std::min(least, use.body_hash);
    }
    return *hashes_;
  }

  const OldNames& names_;
  bool context_sensitive_;
  std::optional<absl::flat_hash_map<uint32_t, uint64_t>> hashes_;
};

}  // namespace

Resolver::Resolver(const Rules& rules)
    : rules_(rules),
      forward_(rules),
      backward_(rules, Direction::kNewToOld),
      paths_(RuleSet::Of(rules_), Direction::kOldToNew),
      spellings_(rules) {}

Resolution Resolver::Resolve(OldNames old_names, const NewBuild* new_build,
                             absl::Span<const Symbols> old_build,
                             const OutlineVerdicts* verdicts) const {
  if (old_names.has_unknown_hashes()) {
    RecognizeHashes(old_names, NamesToGuessFrom(new_build), old_build);
  }
  Resolution resolution(std::move(old_names), new_build, verdicts);
  resolution.ordinary_ = Decide(resolution.old_, false, new_build, resolution);
  if (!resolution.old_.context_sensitive().names().empty()) {
    const NewBuild* after_link = new_build != nullptr ? new_build->context_sensitive() : nullptr;
    resolution.context_sensitive_ = Decide(resolution.old_, true, after_link, resolution);
  }
  resolution.Finish();
  return resolution;
}

void Resolver::RecognizeHashes(OldNames& old_names, const std::vector<std::string_view>& new_names,
                               absl::Span<const Symbols> old_build) const {
  GuessFromBuilds(old_names, new_names, old_build);
  // The profile may have a function's new name too, as a hash. That must be known, or rewriting
  // would merge the two.
  GuessFrom(std::vector(old_names.ordinary().names()), old_names, [&](std::string_view name) {
    const Rewrite rewrite = forward_.Apply(name);
    if (rewrite.outcome == Rewrite::Outcome::kRewritten) old_names.Recognize(rewrite.name);
  });
}

void Resolver::RecognizeFromBuilds(OldNames& old_names, const NewBuild* new_build,
                                   absl::Span<const Symbols> old_build) const {
  GuessFromBuilds(old_names, NamesToGuessFrom(new_build), old_build);
}

// The cheap guesses go first.
void Resolver::GuessFromBuilds(OldNames& old_names, const std::vector<std::string_view>& new_names,
                               absl::Span<const Symbols> old_build) const {
  const auto as_it_is = [&](std::string_view name) { old_names.Recognize(name); };
  for (const Symbols& file : old_build) GuessFrom(file.names, old_names, as_it_is);
  GuessFrom(new_names, old_names, as_it_is);
  GuessFrom(new_names, old_names, [&](std::string_view name) {
    for (const std::string& other : spellings_.Of(name, kGuessesPerName).names) {
      if (other != name) old_names.Recognize(other);
    }
  });
}

std::vector<Decision> Resolver::Decide(const OldNames& old_names, bool context_sensitive,
                                       const NewBuild* new_build, Resolution& resolution) const {
  const std::vector<std::string_view>& names =
      (context_sensitive ? old_names.context_sensitive() : old_names.ordinary()).names();
  llvm::BumpPtrAllocator& arena = resolution.arena_;
  std::vector<std::string>& warnings = resolution.warnings_;

  OldSeparators separators(old_names.convention(), new_build, arena);
  Decisions decisions = separators.StartDecisions(names);
  OldBodies bodies(old_names, context_sensitive);
  const Rewriter forward = ForwardFor(names);
  if (new_build != nullptr) {
    MatchNames(
        *new_build, bodies.CanShareName(), [&](uint32_t position) { return bodies.Of(position); },
        decisions, arena, warnings);
    MatchPlainNames(*new_build, backward_, decisions);
    if (resolution.verdicts_ != nullptr && !context_sensitive)
      TakePartners(*resolution.verdicts_, names, *new_build, decisions);
    RewriteNames(IsOlderThanProfile(*new_build, decisions) ? backward_ : forward,
                 new_build->convention(), /*sets_outcome=*/false, decisions, arena, warnings);
  } else {
    RewriteNames(forward, old_names.convention(), /*sets_outcome=*/true, decisions, arena,
                 warnings);
    AddUpOrHoldDoubled(RuleSet::Of(rules_), bodies.HaveOneBody(), bodies.any(), decisions,
                       warnings);
  }
  AvoidCollisions(
      decisions,
      [&](std::string_view name) { return new_build != nullptr && new_build->HasSpelling(name); },
      arena);

  for (const auto& [i, alias] : decisions.aliases) {
    const Decision& decision = decisions.list[i];
    resolution.aliases_.push_back(
        {separators.AsWritten(decision, decision.new_name), separators.AsWritten(decision, alias)});
  }
  separators.Restore(names, decisions);
  WarnOfSetAside(decisions, warnings);
  return std::move(decisions.list);
}

// The rules, less any `renumber` that these names show to have been applied already.
Rewriter Resolver::ForwardFor(const std::vector<std::string_view>& names) const {
  const std::optional<Rules> pending =
      Renumberer(RuleSet::Of(rules_), Direction::kOldToNew).StillToApply(names);
  return pending ? Rewriter(*pending) : forward_;
}

// Whether one module is from before the change and the profile from after it, which shows in a
// match that goes against the rules. The names of what it calls in other modules must then go that
// way too.
bool Resolver::IsOlderThanProfile(const NewBuild& build, const Decisions& decisions) const {
  if (build.is_whole() || llvm::none_of(decisions.list, NeedsRewriting)) return false;
  const auto first =
      llvm::find_if(decisions.list, [](const Decision& each) { return each.moves(); });
  return first != decisions.list.end() &&
         forward_.Apply(first->old_name).outcome == Rewrite::Outcome::kUnchanged &&
         forward_.Apply(first->new_name).name == first->old_name;
}

}  // namespace cxxremap
