#include "remap/resolve/addends.h"

#include <atomic>
#include <mutex>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Parallel.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/index/table.h"
#include "remap/names/itanium/numbered.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/resolve/collisions.h"
#include "remap/support/for_each_range.h"

namespace cxxremap {
namespace {

using Use = OldNames::Use;

constexpr uint32_t kNone = Decision::kNone;

// Whether some step of the resolver looks at all of a profile's names to decide one of them.
bool AllNamesInteract(const Resolution& sum, const RuleSet& rules, const NewBuild* new_build) {
  const auto any_decision = [&](auto test) { return llvm::any_of(sum.decisions(), test); };
  if (rules.Has(Rule::Kind::kRenumber) || any_decision([](const Decision& each) {
        return each.old_name.find(kUnmatchedSuffix) != std::string_view::npos;
      })) {
    return true;
  }
  if (new_build == nullptr) {
    // AddUpOrHoldDoubled() leaves one of these marks if it had anything to decide.
    return any_decision([](const Decision& each) {
      return each.joins != kNone || each.outcome == RecordOutcome::kAmbiguous;
    });
  }
  const Index::Table& table = Index::Table::Of(new_build->index());
  return table.reused_names() != nullptr || !table.matches_by_key_alone() ||
         llvm::any_of(new_build->names(),
                      [](const NewName& each) { return !each.stand_in.empty(); });
}

// For each of the sum's names, whether it must be resolved again in each addend that has it: its
// decision may depend on another name or affect another, or it gets a warning. Any other name has
// the same decision whichever names are beside it.
//
// Names compete only for spellings that have their own key, or that the rules list for them.
std::vector<bool> FindEntangled(const Resolution& sum, const Resolver& resolver,
                                const NewBuild* new_build) {
  const std::vector<Decision>& decisions = sum.decisions();
  const RuleSet& rules = RuleSet::Of(resolver.rules());
  const bool all = AllNamesInteract(sum, rules, new_build);
  std::vector<bool> entangled(decisions.size(), all);
  if (all) return entangled;

  absl::flat_hash_map<Fingerprint, uint32_t, FoldedHash> claimants(decisions.size());
  std::mutex mutex;
  const auto claim = [&](uint32_t i, std::string_view name) {
    const Fingerprint key = SymbolKey::Of(name, rules.equivalences()).key;
    const std::lock_guard lock(mutex);
    const uint32_t first = claimants.try_emplace(key, i).first->second;
    if (first != i) entangled[first] = entangled[i] = true;
  };
  ForEachPosition(decisions.size(), [&](size_t i) { claim(i, decisions[i].old_name); });
  const std::vector<bool> has_rival = entangled;
  ForEachPosition(decisions.size(), [&](size_t i) {
    if (decisions[i].in_new_build() && !has_rival[i]) return;
    const Rewrite rewrite = resolver.forward().Apply(decisions[i].old_name);
    for (const std::string& spelling : rewrite.spellings) claim(i, spelling);
    // This is the one name whose key a settled rewrite can change, since it follows its file.
    if (ProfileName::Split(rewrite.name).IsFileInitializer()) claim(i, rewrite.name);
  });

  // Control-flow hashes can show that lambdas changed their numbers, which concerns all of them.
  const bool compares_siblings = new_build != nullptr && new_build->has_body_hashes() &&
                                 IsInstrumentation(new_build->convention());
  for (const auto& [i, each] : llvm::enumerate(decisions)) {
    if (each.set_aside || each.outcome == RecordOutcome::kNotRewritten ||
        (compares_siblings && (MayHaveNumbers(each.old_name) || MayHaveNumbers(each.new_name)))) {
      entangled[i] = true;
    }
  }
  return entangled;
}

// Resolves some of the sum's uses by themselves. Returns their warnings, or nothing if a decision
// is not that of the sum.
std::optional<std::vector<std::string>> ResolveAlike(const std::vector<uint32_t>& uses,
                                                     const Resolution& sum,
                                                     const Resolver& resolver,
                                                     const NewBuild* new_build) {
  if (uses.empty()) return std::vector<std::string>();
  const OldNames& all = sum.old_names();
  OldNames some(all.kind(), all.convention(), uses.size(), [&](OldNames::Visitor visit) {
    for (const uint32_t at : uses) {
      const Use& use = all.uses()[at];
      visit({use.role, all.ordinary().names()[*all.OrdinaryPosition(use)], 0, 0,
             use.has_body_hash ? std::optional(use.body_hash) : std::nullopt});
    }
  });
  const Resolution part = resolver.Resolve(std::move(some), new_build);

  const auto result = [](const Decision& each) {
    return std::tie(each.new_name, each.outcome, each.position, each.one_of_several);
  };
  for (const Decision& own : part.decisions()) {
    if (result(own) != result(sum.decisions()[*all.ordinary().PositionOf(own.old_name)]))
      return std::nullopt;
  }
  NameSet new_names;
  for (const Decision& own : part.decisions()) new_names.insert(own.new_name);
  const auto aliases_of = [&](const Resolution& resolution) {
    std::set<std::pair<std::string_view, std::string_view>> aliases;
    for (const auto& [name, alias] : resolution.Aliases()) {
      if (new_names.contains(name)) aliases.emplace(name, alias);
    }
    return aliases;
  };
  if (aliases_of(part) != aliases_of(sum)) return std::nullopt;
  return part.warnings();
}

// Whether the builds alone give a name to the hash of each of these names of the sum. If not, an
// addend that has only the hash would owe the name to another.
bool AreKnownToBuilds(const llvm::BitVector& names, const OldNames& sum, const Resolver& resolver,
                      const NewBuild* new_build, absl::Span<const Symbols> old_build) {
  if (names.none()) return true;
  // Which names share the hash of a BareName() depends on the profile's other names.
  const auto is_bare = [](const OldNames::Hash& hash) { return hash.bare; };
  if (llvm::any_of(sum.hashes(), is_bare)) return false;
  OldNames hashes(sum.kind(), sum.convention(), 0, [&](OldNames::Visitor visit) {
    for (const unsigned i : names.set_bits())
      visit({Role::kCallTarget, "", NameHash(sum.ordinary().names()[i]), 0, std::nullopt});
  });
  resolver.RecognizeFromBuilds(hashes, new_build, old_build);
  return !hashes.has_unknown_hashes() && llvm::none_of(hashes.hashes(), is_bare);
}

}  // namespace

void Addends::Add(const Uses& uses, uint64_t names) {
  first_with_names_.try_emplace(names, addends_.size());
  const std::vector<uint32_t> numbers = numbers_.Add(uses);
  llvm::BitVector has(numbers_.hashes().size() + 1);
  for (const uint32_t number : numbers) has.set(number);
  Addend& addend = addends_.emplace_back();
  addend.first_lacking = has.find_first_unset();
  has >>= addend.first_lacking;
  has.resize(has.find_last() + 1);
  addend.rest = has;  // A copy has no spare room.
}

void Addends::SetSum(const Uses& sum) {
  in_sum_.assign(numbers_.hashes().size(), kNone);
  const std::vector<uint32_t> numbers = numbers_.Find(sum);
  for (uint32_t position = sum.size(); position-- > 0;) {
    if (numbers[position] != HashNumbers::kAbsent) in_sum_[numbers[position]] = position;
  }
}

std::vector<uint32_t> Addends::UsesOf(size_t addend) const {
  const auto& [first_lacking, rest] = addends_[addend];
  std::vector<uint32_t> uses(in_sum_.begin(), in_sum_.begin() + first_lacking);
  uses.resize(first_lacking + rest.count() + 1);
  // Without a branch, as the bits of a sparse profile follow no pattern.
  for (unsigned bit = 0, size = first_lacking; bit < rest.size(); ++bit) {
    uses[size] = in_sum_[first_lacking + bit];
    size += rest[bit] ? 1 : 0;
  }
  uses.pop_back();
  llvm::erase(uses, kNone);
  return uses;
}

std::optional<std::vector<Addends::Warning>> Addends::Confirm(
    const Resolution& sum, const Resolver& resolver, const NewBuild* new_build,
    absl::Span<const Symbols> old_build) const {
  // The sum lacks a use if two records could not be added up whole.
  if (llvm::is_contained(in_sum_, kNone)) return std::nullopt;
  const OldNames& names = sum.old_names();
  const std::vector<bool> entangled = FindEntangled(sum, resolver, new_build);
  // An instrumentation profile spells a target's name only where it has a record or lists a vtable.
  const bool has_hashed_targets = IsInstrumentation(names.convention());

  std::vector<size_t> distinct;
  for (const auto& [key, addend] : first_with_names_) distinct.push_back(addend);
  llvm::sort(distinct);
  std::vector<std::vector<std::string>> warnings(distinct.size());
  std::atomic<bool> alike = true;
  llvm::BitVector hashed_in_some(entangled.size());
  std::mutex mutex;  // For `hashed_in_some`.
  llvm::parallelFor(0, distinct.size(), [&](size_t i) {
    if (!alike) return;
    std::vector<uint32_t> to_resolve;
    llvm::BitVector hashed(entangled.size());
    llvm::BitVector spelled(entangled.size());
    for (const uint32_t at : UsesOf(distinct[i])) {
      const Use& use = names.uses()[at];
      const std::optional<uint32_t> name = names.OrdinaryPosition(use);
      if (!name) continue;
      const bool is_hash = use.in == Use::In::kHashes || (has_hashed_targets && IsTarget(use.role));
      (is_hash ? hashed : spelled).set(*name);
      if (entangled[*name]) to_resolve.push_back(at);
    }
    if (auto own = ResolveAlike(to_resolve, sum, resolver, new_build)) {
      warnings[i] = *std::move(own);
    } else {
      alike = false;
    }
    const std::lock_guard lock(mutex);
    hashed_in_some |= hashed.reset(spelled);
  });
  if (!alike || !AreKnownToBuilds(hashed_in_some, names, resolver, new_build, old_build))
    return std::nullopt;

  std::vector<Warning> all;
  for (const auto& [addend, own] : llvm::zip(distinct, warnings)) {
    for (const std::string& text : own) all.push_back({addend, text});
  }
  return all;
}

void Addends::Count(const Resolution& sum, Tally& tally) const {
  std::vector<uint32_t> of_uses;
  const std::vector<Finding> findings = sum.Findings(&of_uses);
  const OldNames& names = sum.old_names();
  const bool has_mentions =
      llvm::any_of(findings, [](const Finding& each) { return each.role == Role::kMention; });
  std::vector<uint32_t> counts(findings.size());
  std::vector<uint32_t> last_addend(findings.size(), kNone);
  for (uint32_t addend = 0; addend < addends_.size(); ++addend) {
    std::vector<uint32_t> uses = UsesOf(addend);
    if (has_mentions) names.DropRedundantMentions(uses);
    for (const uint32_t at : uses) {
      if (std::exchange(last_addend[of_uses[at]], addend) != addend) ++counts[of_uses[at]];
    }
  }
  for (const auto& [finding, count] : llvm::zip(findings, counts)) {
    if (count != 0) tally.Add(finding, count);
  }
}

}  // namespace cxxremap
