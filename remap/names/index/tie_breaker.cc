#include "remap/names/index/tie_breaker.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/index/equivalence_class.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rewrite/path_mover.h"

namespace cxxremap {

namespace {

// The places of a name where another differs from it, in ascending order.
using Places = std::vector<uint32_t>;

// Numbers the places of a symbol: each term at each of its uses, and the wrappers around it.
class PlaceFinder {
 public:
  explicit PlaceFinder(Places& places) : places_(places) {}

  // Returns false if there are too many to compare.
  bool Compare(const Term& own, const Term& other) {
    Walk(&own, &other, 0);
    return next_ < kMaxWalkSteps;
  }

 private:
  // Where `other` is null, all of `own` differs.
  void Walk(const Term* own, const Term* other, int depth) {
    if (depth > kMaxWalkDepth) next_ = kMaxWalkSteps;
    if (own == nullptr || next_ >= kMaxWalkSteps) return;
    const Term* core = Unwrapped(own);
    const Term* other_core = other != nullptr ? Unwrapped(other) : nullptr;
    Place(other == nullptr || own->key - core->key != other->key - other_core->key);
    const bool aligned = other != nullptr && core->kind == other_core->kind;
    Place(!aligned || (core->IsLeaf() && core->key != other_core->key));
    if (core->IsLeaf()) return;
    Walk(core->left, aligned ? other_core->left : nullptr, depth + 1);
    Walk(core->right, aligned ? other_core->right : nullptr, depth + 1);
  }

  void Place(bool differs) {
    if (differs) places_.push_back(next_);
    ++next_;
  }

  Places& places_;
  uint32_t next_ = 4;  // The first few are the file's and the suffixes'.
};

struct Distance {
  bool loose;
  Places places;
  bool restyled;  // It differs in what no rule is needed for. This only breaks ties.

  bool LessThan(const Distance& other) const {
    if (loose != other.loose) return !loose;
    if (places == other.places) return !restyled && other.restyled;
    return std::includes(other.places.begin(), other.places.end(), places.begin(), places.end());
  }
};

bool SameSpelling(const ClassMember& a, const ClassMember& b) {
  if (a.base_name_only || b.base_name_only) return BaseName(a.parts.file) == BaseName(b.parts.file);
  return a.parts.file == b.parts.file || NormalPath(a.parts.file) == NormalPath(b.parts.file);
}

std::optional<Distance> Measure(const ClassMember& name, const Candidate& candidate,
                                Parser& parser) {
  const ClassMember& other = *candidate.member;
  const bool restyled = name.cfi != other.cfi || name.parts.separator != other.parts.separator ||
                        name.parts.underscore != other.parts.underscore ||
                        (!name.base_name_only && name.parts.file != other.parts.file);
  Distance distance = {candidate.loose, {}, restyled};
  if (!SameSpelling(name, other)) distance.places.push_back(0);
  if (name.uniq != other.uniq) distance.places.push_back(1);
  if (name.module_hash != other.module_hash) distance.places.push_back(2);
  if (name.parts.symbol == other.parts.symbol) return distance;

  distance.places.push_back(3);
  parser.Reset();
  const Term* own = parser.Parse(name.parts.symbol).term;
  const Term* theirs = parser.Parse(other.parts.symbol).term;
  if (own == nullptr || theirs == nullptr) return std::nullopt;
  if (!PlaceFinder(distance.places).Compare(*own, *theirs)) return std::nullopt;
  return distance;
}

// The candidate that is the name itself, unless ".lto_priv.N" leaves another with the same symbol.
std::optional<size_t> SameName(const ClassMember& name, const std::vector<Candidate>& candidates) {
  std::optional<size_t> found;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const ClassMember& other = *candidates[i].member;
    if (other.name == name.name) {
      found = i;
    } else if (other.parts.symbol == name.parts.symbol) {
      return std::nullopt;
    }
  }
  return found;
}

// The index of the candidate that is closest to `name`: wherever it differs from `name`, all the
// others differ too. Returns nothing if there is no single such candidate.
std::optional<size_t> Closest(const ClassMember& name, const std::vector<Candidate>& candidates) {
  if (candidates.size() == 1) return 0;
  if (const std::optional<size_t> same = SameName(name, candidates)) return same;
  if (candidates.empty() || candidates.size() > kMaxCandidates) return std::nullopt;

  thread_local Parser parser;
  std::vector<Distance> distances;
  size_t best = 0;
  for (const Candidate& candidate : candidates) {
    std::optional<Distance> distance = Measure(name, candidate, parser);
    if (!distance) return std::nullopt;
    distances.push_back(*std::move(distance));
    if (distances.back().LessThan(distances[best])) best = distances.size() - 1;
  }
  for (size_t i = 0; i < distances.size(); ++i) {
    if (i != best && !distances[best].LessThan(distances[i])) return std::nullopt;
  }
  return best;
}

}  // namespace

std::vector<Verdict> BreakTies(const std::vector<std::string_view>& old_names,
                               const EquivalenceClass& new_names, const Equivalences& rules,
                               const UniqNumbers& uniqs) {
  std::vector<ClassMember> olds;
  olds.reserve(old_names.size());
  for (const std::string_view name : old_names) olds.emplace_back(name, olds.size(), rules);
  MarkUniqueSymbols(olds);

  // Each old name chooses a new one.
  std::vector<Verdict> verdicts(olds.size());
  absl::flat_hash_map<const ClassMember*, std::vector<Candidate>> rivals;
  for (const ClassMember& old_name : olds) {
    const std::vector<Candidate> candidates =
        new_names.CandidatesFor(old_name, uniqs.For(old_name));
    if (const std::optional<size_t> closest = Closest(old_name, candidates)) {
      rivals[candidates[*closest].member].push_back({&old_name, candidates[*closest].loose});
    } else if (!candidates.empty() || !new_names.FilesAreKnown(old_name)) {
      verdicts[old_name.position].outcome = Outcome::kAmbiguous;
    }
  }

  // Each new name chooses among those that chose it.
  for (const auto& [new_name, claimants] : rivals) {
    if (const std::optional<size_t> closest = Closest(*new_name, claimants)) {
      const ClassMember& winner = *claimants[*closest].member;
      verdicts[winner.position] = {
          new_name->position, winner.name == new_name->name ? Outcome::kExact : Outcome::kRemapped};
      continue;
    }
    for (const Candidate& rival : claimants) {
      verdicts[rival.member->position].outcome = Outcome::kAmbiguous;
    }
  }
  return verdicts;
}

}  // namespace cxxremap
