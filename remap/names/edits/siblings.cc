#include "remap/names/edits/siblings.h"

#include <array>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/map_term.h"
#include "remap/names/itanium/numbered.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

using pairing::kNew;
using pairing::kOld;
using pairing::Side;

// A name is parsed again for each lambda or local class in it, so only this many count.
constexpr int kMaxNumberedInName = 64;

// The positions of the names that mention each sibling, by its number.
using Mentions = std::map<uint32_t, std::vector<uint32_t>>;
using Numbers = std::map<uint32_t, uint32_t>;

struct Group {
  std::array<Mentions, 2> sides;
  std::set<uint32_t> given;  // The new numbers that rules account for.
};

// Whether a symbol is a member of a class, or local to one of its members.
bool IsPartOf(const Term& symbol, const Term& entity) {
  const Term* scope = SubjectOf(symbol);
  while (scope != nullptr && scope->key != entity.key)
    scope = scope->IsLeaf() ? nullptr : scope->left;
  return scope != nullptr;
}

class Aligner {
 public:
  Aligner(const RuleSet& rules, const std::vector<std::string_view>& old_names,
          const std::vector<std::string_view>& new_names, const BodyHashes& hashes)
      : rules_(rules), names_{&old_names, &new_names}, hashes_(hashes) {}

  std::vector<ChangedSiblings> Run(const Renumberer& renumberer, Reordered reordered) {
    Collect(kOld, renumberer);
    if (groups_.empty()) return {};
    Collect(kNew, renumberer);
    std::vector<ChangedSiblings> changed;
    std::vector<Fingerprint> keys;
    for (auto& [key, group] : groups_) {
      for (const uint32_t number : group.given) group.sides[kNew].erase(number);
      const auto& [olds, news] = group.sides;
      if (olds.empty() || news.empty()) continue;
      const bool same = llvm::equal(llvm::make_first_range(olds), llvm::make_first_range(news));
      if (same && (reordered == Reordered::kIgnored || olds.size() == 1)) continue;
      const Numbers numbers = Align(key, group);
      keys.push_back(key);
      ChangedSiblings& siblings = changed.emplace_back();
      for (const auto& [number, mentions] : olds) {
        siblings.by_old_number[number].mentions = mentions;
        if (numbers.count(number) > 0)
          siblings.by_old_number[number].new_number = numbers.at(number);
      }
    }
    if (!changed.empty()) Name(changed, keys);
    return changed;
  }

 private:
  // Calls visit(key of its group, entity, number) for each numbered part of a name.
  template <typename Visit>
  void ForEachNumbered(std::string_view name, Visit visit) {
    if (!MayHaveNumbers(name)) return;
    parts_ = ProfileName::Split(name);
    parser_.Reset(rules_.equivalences());
    TermFactory& make = parser_.factory();
    symbol_ = parser_.Parse(parts_.symbol).term;
    if (symbol_ == nullptr) return;
    int found = 0;
    ForEachTerm(*symbol_, [&](const Term& term) {
      const std::optional<uint32_t> number = NumberOf(term);
      if (!number || ++found > kMaxNumberedInName) return;
      Fingerprint key = Sibling(term, 1, make)->key;
      if (IsNumberedPerFile(term)) key = Mix(Kind::kPath, key, make.Path(parts_.file)->key);
      visit(key, term, *number);
    });
  }

  void Collect(Side side, const Renumberer& renumberer) {
    std::vector<std::pair<Fingerprint, uint32_t>> found;
    for (uint32_t position = 0; position < names_[side]->size(); ++position) {
      bool by_rule = false;
      found.clear();
      ForEachNumbered((*names_[side])[position], [&](Fingerprint key, const Term& entity,
                                                     uint32_t number) {
        found.emplace_back(key, number);
        const auto given = side == kOld ? renumberer.NewNumber(entity, parts_.file) : std::nullopt;
        if (given) groups_[key].given.insert(*given);
        by_rule |= given.has_value();
      });
      for (const auto& [key, number] : found) {
        if (by_rule || (side == kNew && !groups_.contains(key))) continue;
        groups_[key].sides[side][number].push_back(position);
      }
    }
  }

  // What tells a sibling from the others, whatever its number: the names and control-flow hashes of
  // all the functions that mention it, or only of its own members. Zero if none has a hash.
  pairing::Hash HashOfBodies(Fingerprint group, Side side, const Mentions::value_type& sibling,
                             bool members_only) {
    std::set<pairing::Hash> bodies;
    for (const uint32_t position : sibling.second) {
      const std::string_view name = (*names_[side])[position];
      bool is_member = false;
      ForEachNumbered(name, [&](Fingerprint key, const Term& entity, uint32_t number) {
        is_member |= key == group && number == sibling.first && IsPartOf(*symbol_, entity);
      });
      if (members_only && !is_member) continue;
      TermFactory& make = parser_.factory();
      const Term* unnumbered = MapTerm(*symbol_, make, [&](const Term&, const Term& rebuilt) {
        return NumberOf(rebuilt) ? Sibling(rebuilt, 1, make) : &rebuilt;
      });
      for (const uint64_t hash : hashes_.Of(side, position)) {
        bodies.insert(pairing::HashOf(unnumbered->key.Folded(), hash));
      }
    }
    pairing::Hash all = 0;
    for (const pairing::Hash body : bodies) all = pairing::HashOf(all, body);
    return all;
  }

  // Siblings that are alike keep their order, if both builds have equally many of them.
  Numbers Align(Fingerprint key, const Group& group) {
    std::array<std::vector<const Mentions::value_type*>, 2> siblings;  // By side and id.
    for (const Side side : {kOld, kNew}) {
      for (const auto& sibling : group.sides[side]) siblings[side].push_back(&sibling);
    }
    pairing::Pairing pairs(siblings[kOld].size(), siblings[kNew].size());
    for (const bool members_only : {true, false}) {
      std::array<std::vector<pairing::Candidate>, 2> candidates;
      for (const Side side : {kOld, kNew}) {
        for (uint32_t id = 0; id < siblings[side].size(); ++id) {
          if (!pairs.IsOpen(side, id)) continue;
          const pairing::Hash bodies = HashOfBodies(key, side, *siblings[side][id], members_only);
          if (bodies != 0) candidates[side].push_back({id, bodies});
        }
      }
      pairs.Run({pairing::Reason::kBodyHash, /*exact=*/false, pairing::OnTie::kInOrder},
                candidates[kOld], candidates[kNew]);
    }
    Numbers numbers;
    for (const pairing::Pair& pair : pairs.pairs()) {
      numbers[siblings[kOld][pair.old_id]->first] = siblings[kNew][pair.new_id]->first;
    }
    return numbers;
  }

  // The short and the long name of a group that the old build has.
  std::pair<std::string, std::string> NamesOf(Fingerprint group) {
    std::pair<std::string, std::string> names;
    const uint32_t position = groups_.at(group).sides[kOld].begin()->second.front();
    ForEachNumbered((*names_[kOld])[position], [&](Fingerprint key, const Term& entity, uint32_t) {
      if (key == group) names = {ShortSiblingsName(entity), LongSiblingsName(entity, parts_.file)};
    });
    return names;
  }

  // The short name will do unless several groups have it, as those of overloads or of two files do.
  void Name(std::vector<ChangedSiblings>& changed, const std::vector<Fingerprint>& keys) {
    absl::flat_hash_map<std::string, std::set<std::string>> long_names;
    for (const auto& [key, group] : groups_) {
      if (group.sides[kOld].empty()) continue;
      auto [short_name, long_name] = NamesOf(key);
      long_names[short_name].insert(std::move(long_name));
    }
    for (const auto [siblings, key] : llvm::zip(changed, keys)) {
      const auto [short_name, long_name] = NamesOf(key);
      siblings.name = long_names[short_name].size() == 1 ? short_name : long_name;
    }
  }

  const RuleSet& rules_;
  const std::array<const std::vector<std::string_view>*, 2> names_;
  const BodyHashes& hashes_;
  absl::flat_hash_map<Fingerprint, Group> groups_;

  // Of the name that ForEachNumbered() was last given.
  Parser parser_;
  ProfileName parts_;
  const Term* symbol_ = nullptr;
};

}  // namespace

std::vector<ChangedSiblings> FindChangedSiblings(const RuleSet& rules, const Renumberer& renumberer,
                                                 const std::vector<std::string_view>& old_names,
                                                 const std::vector<std::string_view>& new_names,
                                                 const BodyHashes& hashes, Reordered reordered) {
  return Aligner(rules, old_names, new_names, hashes).Run(renumberer, reordered);
}

}  // namespace cxxremap
