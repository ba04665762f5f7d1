#include "remap/names/index/edited_names.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "remap/names/name_map.h"

namespace cxxremap {
namespace {

bool IsFound(const Verdict& verdict) {
  return verdict.outcome == Outcome::kExact || verdict.outcome == Outcome::kRemapped;
}

}  // namespace

EditedNames::EditedNames(const RuleSet& rules, Names new_names)
    : new_names_(std::move(new_names)), renumberer_(rules, Direction::kOldToNew) {
  if (SignatureIndex::IsNeeded(rules)) signatures_.emplace(rules, new_names_);
}

std::vector<Verdict> EditedNames::Match(
    const Names& old_names, const BodyHashes& hashes,
    llvm::function_ref<std::vector<Verdict>(const Names&)> by_key) const {
  const std::optional<Rules> pending = renumberer_.StillToApply(old_names);
  const std::optional<Renumberer> only_pending =
      pending ? std::optional(Renumberer(RuleSet::Of(*pending), Direction::kOldToNew))
              : std::nullopt;
  const Renumberer& renumberer = only_pending ? *only_pending : renumberer_;

  llvm::BumpPtrAllocator arena;
  Names renumbered = old_names;
  for (size_t i = 0; i < old_names.size() && !renumberer.empty(); ++i) {
    const Rewrite moved = renumberer.Apply(old_names[i]);
    if (moved.outcome == Rewrite::Outcome::kUnchanged) continue;
    renumbered[i] = moved.settled() ? llvm::StringRef(moved.name).copy(arena) : "";
  }
  std::vector<Verdict> verdicts = by_key(renumbered);
  if (signatures_) MatchLeftovers(renumbered, hashes, verdicts);
  for (size_t i = 0; i < old_names.size(); ++i) {
    if (!IsFound(verdicts[i])) continue;
    const bool same = new_names_[verdicts[i].position] == old_names[i];
    verdicts[i].outcome = same ? Outcome::kExact : Outcome::kRemapped;
  }
  return verdicts;
}

void EditedNames::MatchLeftovers(const Names& old_names, const BodyHashes& hashes,
                                 std::vector<Verdict>& verdicts) const {
  absl::flat_hash_set<uint32_t> taken;
  std::vector<SignatureIndex::Leftover> leftovers;
  NameMap<uint32_t> places;  // In `leftovers`, which has a repeated name once.
  for (uint32_t i = 0; i < old_names.size(); ++i) {
    if (IsFound(verdicts[i])) {
      taken.insert(verdicts[i].position);
    } else if (places.try_emplace(old_names[i], leftovers.size()).second) {
      leftovers.push_back({old_names[i], i});
    }
  }
  const std::vector<SignatureIndex::Choice> choices =
      signatures_->Match(leftovers, [&](uint32_t at) { return taken.contains(at); }, hashes);
  for (uint32_t i = 0; i < old_names.size(); ++i) {
    if (IsFound(verdicts[i])) continue;
    const SignatureIndex::Choice& choice = choices[places[old_names[i]]];
    if (choice.ambiguous) verdicts[i].outcome = Outcome::kAmbiguous;
    if (choice.position) verdicts[i] = {*choice.position, Outcome::kRemapped, false, true};
  }
}

std::vector<uint32_t> EditedNames::Overloads(std::string_view old_name) const {
  return signatures_ ? signatures_->Candidates(old_name) : std::vector<uint32_t>();
}

}  // namespace cxxremap
