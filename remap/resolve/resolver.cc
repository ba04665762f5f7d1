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
#include "remap/resolve/plain_names.h"
#include "remap/resolve/rewriting.h"
#include "remap/resolve/shared_warning.h"

namespace cxxremap {
namespace {

// Rules that chain, or that hold at only some places of a name, give it several old spellings.
constexpr size_t kGuessesPerName = 8;

// The name with another separator after its file, if it has this one.
std::string_view WithSeparator(std::string_view name, char from, char to,
                               llvm::BumpPtrAllocator& arena) {
  ProfileName parts = ProfileName::Split(name);
  if (parts.separator != from) return name;
  parts.separator = to;
  return llvm::StringRef(parts.Join()).copy(arena);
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

  bool MayBeOne(uint32_t a, uint32_t b) {
    if (!Hashes().contains(a) || !Hashes().contains(b))
      return Hashes().contains(a) == Hashes().contains(b);
    const HashKind kind = *HashKindOf(names_.convention(), context_sensitive_);
    return SameBody(kind, Hashes()[a], Hashes()[b]);
  }

 private:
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

// The cheap guesses go first.
void Resolver::RecognizeHashes(OldNames& old_names, const std::vector<std::string_view>& new_names,
                               absl::Span<const Symbols> old_build) const {
  const auto guess_from = [&](const std::vector<std::string_view>& names, auto guess) {
    for (size_t i = 0; i < names.size() && old_names.has_unknown_hashes(); ++i) guess(names[i]);
    old_names.FinishRoundOfGuesses();
  };
  const auto as_it_is = [&](std::string_view name) { old_names.Recognize(name); };
  for (const Symbols& file : old_build) guess_from(file.names, as_it_is);
  guess_from(new_names, as_it_is);
  guess_from(new_names, [&](std::string_view name) {
    for (const std::string& other : spellings_.Of(name, kGuessesPerName).names) {
      if (other != name) old_names.Recognize(other);
    }
  });
  // No name may be rewritten into one that the profile has, unnoticed, as a hash.
  guess_from(std::vector(old_names.ordinary().names()), [&](std::string_view name) {
    const Rewrite rewrite = forward_.Apply(name);
    if (rewrite.outcome == Rewrite::Outcome::kRewritten) old_names.Recognize(rewrite.name);
  });
}

std::vector<Decision> Resolver::Decide(const OldNames& old_names, bool context_sensitive,
                                       const NewBuild* new_build, Resolution& resolution) const {
  const std::vector<std::string_view>& names =
      (context_sensitive ? old_names.context_sensitive() : old_names.ordinary()).names();
  llvm::BumpPtrAllocator& arena = resolution.arena_;
  std::vector<std::string>& warnings = resolution.warnings_;
  const bool is_ir = old_names.convention() == Convention::kIr;

  // Before LLVM 18 an IR profile had ':' after the whole path, where others have it after a base
  // name.
  Decisions decisions;
  decisions.list.reserve(names.size());
  NameMap<uint32_t> respelled;
  for (const std::string_view name : names) {
    const std::string_view plain = is_ir ? WithSeparator(name, ':', ';', arena) : name;
    if (plain != name) respelled.emplace(plain, decisions.list.size());
    decisions.list.push_back({plain, plain});
  }
  for (uint32_t i = 0; i < names.size() && !respelled.empty(); ++i) {
    if (const auto same = respelled.find(names[i]); same != respelled.end())
      decisions.list[i].joins = same->second;
  }

  OldBodies bodies(old_names, context_sensitive);
  const bool can_merge = old_names.kind() != ProfileKind::kBoltYaml;
  const CanAddUp have_one_body = [&](uint32_t a, uint32_t b) {
    return can_merge && bodies.MayBeOne(a, b);
  };
  const std::optional<Rules> pending =
      Renumberer(RuleSet::Of(rules_), Direction::kOldToNew).StillToApply(names);
  const Rewriter forward = pending ? Rewriter(*pending) : forward_;
  if (new_build != nullptr) {
    // Only an instrumentation profile can hold two bodies of one function side by side.
    const CanAddUp always = [](uint32_t, uint32_t) { return true; };
    MatchNames(
        *new_build, IsInstrumentation(old_names.convention()) ? always : have_one_body,
        [&](uint32_t position) { return bodies.Of(position); }, decisions, arena, warnings);
    MatchPlainNames(*new_build, backward_, decisions);
    if (resolution.verdicts_ != nullptr && !context_sensitive)
      TakePartners(*resolution.verdicts_, names, *new_build, decisions);
    const bool is_older = !new_build->is_whole() && llvm::any_of(decisions.list, NeedsRewriting) &&
                          IsFromBeforeTheChange(decisions);
    RewriteNames(is_older ? backward_ : forward, new_build->convention(), false, decisions, arena,
                 warnings);
  } else {
    RewriteNames(forward, old_names.convention(), true, decisions, arena, warnings);
    SettleBothSides(RuleSet::Of(rules_), have_one_body, bodies.any(), decisions, warnings);
  }
  AvoidCollisions(
      decisions,
      [&](std::string_view name) { return new_build != nullptr && new_build->HasSpelling(name); },
      arena);

  const auto as_written = [&](uint32_t i, std::string_view name) {
    const bool colon = respelled.contains(decisions.list[i].old_name) ||
                       (new_build != nullptr && new_build->uses_colon());
    return is_ir && colon ? WithSeparator(name, ';', ':', arena) : name;
  };
  for (const auto& [i, alias] : decisions.aliases) {
    resolution.aliases_.push_back(
        {as_written(i, decisions.list[i].new_name), as_written(i, alias)});
  }
  SharedWarning set_aside;
  for (uint32_t i = 0; i < names.size(); ++i) {
    Decision& decision = decisions.list[i];
    decision.new_name = as_written(i, decision.new_name);
    decision.old_name = names[i];
    if (decision.outcome == RecordOutcome::kUnchanged && decision.moves())
      decision.outcome = RecordOutcome::kRenamed;
    if (decision.set_aside) set_aside.Add(names[i]);
  }
  set_aside.Warn("given the suffix " + std::string(kUnmatchedSuffix) +
                     ", so as not to pass for a new function",
                 warnings);
  return std::move(decisions.list);
}

// Whether a module's matches went against the rules, as its calls to other modules then must too.
bool Resolver::IsFromBeforeTheChange(const Decisions& decisions) const {
  const auto first =
      llvm::find_if(decisions.list, [](const Decision& each) { return each.moves(); });
  return first != decisions.list.end() &&
         forward_.Apply(first->old_name).outcome == Rewrite::Outcome::kUnchanged &&
         forward_.Apply(first->new_name).name == first->old_name;
}

}  // namespace cxxremap
