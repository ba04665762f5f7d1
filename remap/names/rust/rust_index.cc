#include "remap/names/rust/rust_index.h"

#include <array>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/name_map.h"

namespace cxxremap {
namespace {

using pairing::Candidate;
using pairing::Hash;
using pairing::kNew;
using pairing::kOld;
using pairing::OnTie;
using pairing::Pairing;
using pairing::Reason;
using pairing::Side;

// A function may be compiled into several codegen units, and then has a name in each.
struct Copy {
  RustName name;
  uint32_t id;  // The position of a leftover, or of a new name.
};

struct RustFunction {
  std::string_view symbol;
  std::vector<Copy> copies;  // Those that keys did not match.
  std::set<uint64_t> bodies;
  bool has_matched_copy = false;
};

// The functions of both builds that have one key.
class Namesakes {
 public:
  void Add(Side side, const Copy& copy, const BodyHashes::List& bodies, bool is_matched) {
    const auto [entry, is_new] = ids_[side].try_emplace(copy.name.symbol, functions_[side].size());
    if (is_new) functions_[side].emplace_back().symbol = copy.name.symbol;
    RustFunction& function = functions_[side][entry->second];
    function.bodies.insert(bodies.begin(), bodies.end());
    function.has_matched_copy |= is_matched;
    if (!is_matched) function.copies.push_back(copy);
  }

  void Decide(std::vector<Leftover>& leftovers) const {
    const Pairing pairs = PairFunctions();
    for (uint32_t id = 0; id < functions_[kOld].size(); ++id) {
      const std::vector<Copy>& copies = functions_[kOld][id].copies;
      for (const Copy& copy : copies) leftovers[copy.id].ambiguous = pairs.IsAmbiguous(kOld, id);
      if (const pairing::Pair* pair = pairs.OfOld(id))
        PairCopies(copies, functions_[kNew][pair->new_id].copies, leftovers);
    }
  }

 private:
  Pairing PairFunctions() const {
    Pairing pairs(functions_[kOld].size(), functions_[kNew].size());
    const auto run = [&](Reason reason, OnTie on_tie, auto group_of) {
      std::array<std::vector<Candidate>, 2> candidates;
      for (const Side side : {kOld, kNew}) {
        for (uint32_t id = 0; id < functions_[side].size(); ++id) {
          const std::optional<Hash> group = group_of(functions_[side][id]);
          if (group) candidates[side].push_back({id, *group});
        }
      }
      pairs.Run({reason, /*exact=*/true, on_tie}, candidates[kOld], candidates[kNew]);
    };
    run(Reason::kSymbol, OnTie::kNoPair,
        [](const RustFunction& function) { return llvm::xxh3_64bits(function.symbol); });
    for (uint32_t id = 0; id < functions_[kNew].size(); ++id) {
      if (functions_[kNew][id].has_matched_copy) pairs.Close(kNew, id);
    }
    run(Reason::kBodyHash, OnTie::kNoPair, [](const RustFunction& function) {
      std::optional<Hash> all;
      for (const uint64_t body : function.bodies) all = pairing::HashOf(all.value_or(0), body);
      return all;
    });
    run(Reason::kKey, OnTie::kAmbiguous, [](const RustFunction&) { return Hash{0}; });
    return pairs;
  }

  // Any pair of copies is right, since all are of one function. Those of the same unit, or else of
  // the same crate, are likely to have the closest counts.
  static void PairCopies(const std::vector<Copy>& olds, std::vector<Copy> news,
                         std::vector<Leftover>& leftovers) {
    llvm::sort(news, [](const Copy& a, const Copy& b) {
      return std::tie(a.name.crate, a.name.unit_number, a.id) <
             std::tie(b.name.crate, b.name.unit_number, b.id);
    });
    Pairing pairs(olds.size(), news.size());
    for (const int detail : {2, 1, 0}) {
      const auto candidates = [&](const std::vector<Copy>& copies) {
        std::vector<Candidate> all;
        for (uint32_t id = 0; id < copies.size(); ++id) {
          const RustName& name = copies[id].name;
          all.push_back(
              {id, pairing::HashOf(detail > 0 ? llvm::xxh3_64bits(name.crate) : 0,
                                   detail > 1 ? llvm::xxh3_64bits(name.unit_number) : 0)});
        }
        return all;
      };
      pairs.Run({Reason::kKey, /*exact=*/true, OnTie::kFirst}, candidates(olds), candidates(news));
      if (pairs.pairs().size() == olds.size()) break;
    }
    for (const pairing::Pair& pair : pairs.pairs())
      leftovers[olds[pair.old_id].id].match = news[pair.new_id].id;
  }

  std::array<std::vector<RustFunction>, 2> functions_;  // By side and id.
  std::array<NameMap<uint32_t>, 2> ids_;                // By side and symbol.
};

}  // namespace

RustIndex::RustIndex(const std::vector<std::string_view>& new_names) {
  NameSet seen;
  for (uint32_t position = 0; position < new_names.size(); ++position) {
    const std::optional<RustName> parts = RustName::Parse(new_names[position]);
    if (parts && seen.insert(new_names[position]).second)
      by_key_[parts->key].push_back({*parts, position});
  }
}

void RustIndex::Match(std::vector<Leftover>& leftovers, IsTaken is_taken,
                      const BodyHashes& hashes) const {
  absl::flat_hash_map<uint64_t, std::vector<Copy>> olds_by_key;
  for (uint32_t i = 0; i < leftovers.size(); ++i) {
    const std::optional<RustName> parts = RustName::Parse(leftovers[i].name);
    if (parts && by_key_.contains(parts->key)) olds_by_key[parts->key].push_back({*parts, i});
  }
  for (const auto& [key, olds] : olds_by_key) {
    Namesakes namesakes;
    for (const Copy& copy : olds)
      namesakes.Add(kOld, copy, hashes.Of(kOld, leftovers[copy.id].position), false);
    for (const auto& [parts, position] : by_key_.at(key))
      namesakes.Add(kNew, {parts, position}, hashes.Of(kNew, position), is_taken(position));
    namesakes.Decide(leftovers);
  }
}

std::vector<uint32_t> RustIndex::Candidates(std::string_view old_name) const {
  const std::optional<RustName> parts = RustName::Parse(old_name);
  const auto found = parts ? by_key_.find(parts->key) : by_key_.end();
  std::vector<uint32_t> positions;
  if (found == by_key_.end()) return positions;
  for (const NewName& name : found->second) positions.push_back(name.position);
  return positions;
}

}  // namespace cxxremap
