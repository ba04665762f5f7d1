#include "remap/names/index/leftover_matcher.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/index/table.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

LeftoverMatcher::LeftoverMatcher(const Index::Table& table, Names new_names)
    : table_(table), new_names_(std::move(new_names)) {
  if (SignatureIndex::IsNeeded(table.rules())) signatures_.emplace(table.rules(), new_names_);
  if (table.rules().Has(Rule::Kind::kIgnoreRustHashes)) rust_.emplace(new_names_);
}

void LeftoverMatcher::Match(const Names& old_names, const BodyHashes& hashes,
                            std::vector<Verdict>& verdicts) const {
  absl::flat_hash_set<uint32_t> taken;
  std::vector<Leftover> leftovers;
  std::vector<std::pair<uint32_t, uint32_t>> repeats;  // Of a leftover, and its first position.
  NameMap<uint32_t> firsts;
  for (uint32_t i = 0; i < old_names.size(); ++i) {
    if (verdicts[i].found()) {
      taken.insert(verdicts[i].position);
    } else if (const auto [first, is_new] = firsts.try_emplace(old_names[i], i); !is_new) {
      repeats.emplace_back(i, first->second);
    } else {
      leftovers.push_back({old_names[i], i});
      // If its name was reused, the new function of that name is known to be another.
      const std::optional<uint32_t> same =
          table_.reused_names() != nullptr ? table_.PositionOf(old_names[i]) : std::nullopt;
      if (same) taken.insert(*same);
    }
  }
  const auto is_taken = [&](uint32_t position) { return taken.contains(position); };
  const auto keep_matches = [&](bool as_leftover) {
    llvm::erase_if(leftovers, [&](Leftover& leftover) {
      Verdict& verdict = verdicts[leftover.position];
      if (std::exchange(leftover.ambiguous, false)) verdict.outcome = Outcome::kAmbiguous;
      if (!leftover.match) return false;
      verdict = {*leftover.match, Outcome::kRemapped, /*name_reused=*/false, as_leftover};
      taken.insert(*leftover.match);
      return true;
    });
  };

  if (table_.rules().Has(Rule::Kind::kIgnoreFiles)) {
    MatchAcrossFiles(leftovers, is_taken, hashes);
    keep_matches(/*as_leftover=*/true);
  }
  if (signatures_) {
    signatures_->Match(leftovers, is_taken, hashes);
    keep_matches(/*as_leftover=*/true);
  }
  if (rust_) {
    // What the C++ parser made of a Rust name does not count.
    for (const Leftover& leftover : leftovers) {
      Outcome& outcome = verdicts[leftover.position].outcome;
      if (outcome != Outcome::kMissing && RustName::Parse(leftover.name))
        outcome = Outcome::kMissing;
    }
    rust_->Match(leftovers, is_taken, hashes);
    keep_matches(/*as_leftover=*/false);
  }
  for (const auto& [repeat, first] : repeats) verdicts[repeat] = verdicts[first];
}

// A local function may be in any other file, if no other function on either side has its symbol.
void LeftoverMatcher::MatchAcrossFiles(std::vector<Leftover>& leftovers, IsTaken is_taken,
                                       const BodyHashes& hashes) const {
  std::vector<pairing::Candidate> olds;
  std::vector<pairing::Candidate> news;  // The group of each is the position of its name.
  absl::flat_hash_set<uint32_t> seen;
  for (uint32_t id = 0; id < leftovers.size(); ++id) {
    const std::vector<uint32_t> only = table_.ClassOf(leftovers[id].name, /*limit=*/1);
    if (only.empty() || is_taken(only[0])) continue;
    olds.push_back({id, only[0]});
    if (seen.insert(only[0]).second) news.push_back({static_cast<uint32_t>(news.size()), only[0]});
  }
  pairing::Pairing pairs(leftovers.size(), news.size());
  pairs.Run({pairing::Reason::kSymbol, /*exact=*/true, pairing::OnTie::kNoPair}, olds, news);
  for (const pairing::Pair& pair : pairs.pairs()) {
    Leftover& old = leftovers[pair.old_id];
    const auto position = static_cast<uint32_t>(news[pair.new_id].group);
    const BodyHashes::List before = hashes.Of(pairing::kOld, old.position);
    const BodyHashes::List after = hashes.Of(pairing::kNew, position);
    if (!before.empty() && !after.empty() && !HaveOneInCommon(before, after)) continue;
    // The record needs the whole new path if it had the whole old one.
    if (ProfileName::Split(new_names_[position]).HasBaseNameOnly() &&
        !ProfileName::Split(old.name).HasBaseNameOnly()) {
      continue;
    }
    old.match = position;
  }
}

std::vector<uint32_t> LeftoverMatcher::Candidates(std::string_view old_name) const {
  std::vector<uint32_t> positions;
  if (rust_) positions = rust_->Candidates(old_name);
  return positions.empty() && signatures_ ? signatures_->Candidates(old_name) : positions;
}

}  // namespace cxxremap
