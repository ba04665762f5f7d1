#include "remap/names/pairing/pairing.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"

namespace cxxremap::pairing {
namespace {

using Members = llvm::SmallVector<const Candidate*, 1>;
using Positions = std::vector<uint32_t>;

// A possible pair, by the positions of its candidates in their group.
struct Offer {
  double likeness;
  std::array<uint32_t, 2> positions;
};

// The offers that one candidate has.
struct Choices {
  size_t count = 0;
  double second_best = -1;  // Its likeness.
};

}  // namespace

// The open candidates of one group, during one pass.
class Pairing::Group {
 public:
  Group(Pairing& pairing, const Pass& pass, const std::array<Members, 2>& members)
      : pairing_(pairing), pass_(pass), members_(members) {}

  void Run() {
    const auto is_plain = [](const Candidate* each) { return each->features.empty(); };
    if (pass_.allows == nullptr && llvm::all_of(members_[kOld], is_plain) &&
        llvm::all_of(members_[kNew], is_plain)) {
      return PairEquals();
    }
    for (const Side side : {kOld, kNew}) tied_[side].resize(members_[side].size());
    const std::vector<Offer> offers = BestOffersFirst();
    if (pass_.doubts_second_choices) CountChoices(offers);
    for (llvm::ArrayRef<Offer> rest = offers; !rest.empty();) {
      const auto equals =
          rest.take_while([&](const Offer& each) { return each.likeness == rest[0].likeness; });
      rest = rest.drop_front(equals.size());
      if (equals.size() > 1 && !PairsTies()) WithdrawTied(equals);
      // A doubt can spread to an offer that came earlier among these, hence two rounds.
      for (int round = 0; round < 2 && pass_.doubts_second_choices; ++round) {
        for (const Offer& offer : equals) {
          if (IsDoubtful(offer)) Tie(offer);
        }
      }
      for (const Offer& offer : equals) {
        if (IsOpen(offer)) Add(offer.positions[kOld], offer.positions[kNew]);
      }
    }
  }

 private:
  bool PairsTies() const {
    return pass_.on_tie == OnTie::kFirst ||
           (pass_.on_tie == OnTie::kInOrder && members_[kOld].size() == members_[kNew].size());
  }

  void Add(uint32_t old_position, uint32_t new_position) {
    pairing_.Add({members_[kOld][old_position]->id, members_[kNew][new_position]->id, pass_.reason,
                  pass_.exact});
  }

  void NoteTie(Side side, const Candidate& candidate) {
    if (pass_.on_tie == OnTie::kAmbiguous) pairing_.states_[side][candidate.id] = kAmbiguous;
  }

  // Without features every offer ties with every other, so none needs to be listed.
  void PairEquals() {
    if (PairsTies() || members_[kOld].size() + members_[kNew].size() == 2) {
      for (size_t i = 0; i < std::min(members_[kOld].size(), members_[kNew].size()); ++i) Add(i, i);
      return;
    }
    for (const Side side : {kOld, kNew}) {
      for (const Candidate* each : members_[side]) NoteTie(side, *each);
    }
  }

  std::vector<Offer> BestOffersFirst() {
    Positions all(members_[kNew].size());
    std::iota(all.begin(), all.end(), 0);
    if (all.size() > pass_.most_compared) {
      for (const uint32_t j : all) {
        for (const Hash feature : members_[kNew][j]->features) holders_[feature].push_back(j);
      }
    }
    std::vector<Offer> offers;
    for (uint32_t i = 0; i < members_[kOld].size(); ++i) {
      const Candidate& old_one = *members_[kOld][i];
      const auto offer = [&](uint32_t j) {
        const Candidate& new_one = *members_[kNew][j];
        if (pass_.allows && !pass_.allows(old_one.id, new_one.id)) return;
        const double likeness = Likeness(old_one.features, new_one.features);
        if (likeness >= pass_.least_likeness) offers.push_back({likeness, {i, j}});
      };
      if (all.size() > pass_.most_compared) {
        llvm::for_each(LikeliestFor(old_one, all), offer);
      } else {
        llvm::for_each(all, offer);
      }
    }
    llvm::sort(offers, [](const Offer& a, const Offer& b) {
      return std::tie(b.likeness, a.positions) < std::tie(a.likeness, b.positions);
    });
    return offers;
  }

  // The new candidates that have the rarest of an old one's features, since those say the most.
  llvm::SmallSetVector<uint32_t, 32> LikeliestFor(const Candidate& old_one,
                                                  const Positions& all) const {
    llvm::SmallVector<llvm::ArrayRef<uint32_t>> lists = {all};
    for (const Hash feature : old_one.features) {
      const auto found = holders_.find(feature);
      if (found != holders_.end()) lists.emplace_back(found->second);
    }
    llvm::sort(lists, [](auto a, auto b) {
      return std::pair(a.size(), a.front()) < std::pair(b.size(), b.front());
    });
    llvm::SmallSetVector<uint32_t, 32> chosen;
    for (const llvm::ArrayRef<uint32_t> list : lists) {
      for (const uint32_t j : list.take_front(pass_.most_compared - chosen.size()))
        chosen.insert(j);
    }
    return chosen;
  }

  bool IsOpen(const Offer& offer) const {
    return llvm::all_of(std::array{kOld, kNew}, [&](Side side) {
      const uint32_t position = offer.positions[side];
      return !tied_[side][position] && pairing_.IsOpen(side, members_[side][position]->id);
    });
  }

  // Takes offers that are equally good. Where two of them want one candidate, neither is made.
  void WithdrawTied(llvm::ArrayRef<Offer> equals) {
    llvm::SmallVector<Offer> open;
    std::array<absl::flat_hash_map<uint32_t, int>, 2> wanted;
    for (const Offer& offer : equals) {
      if (!IsOpen(offer)) continue;
      open.push_back(offer);
      for (const Side side : {kOld, kNew}) ++wanted[side][offer.positions[side]];
    }
    for (const Offer& offer : open) {
      if (wanted[kOld][offer.positions[kOld]] > 1 || wanted[kNew][offer.positions[kNew]] > 1)
        Tie(offer);
    }
  }

  void Tie(const Offer& offer) {
    for (const Side side : {kOld, kNew}) {
      tied_[side][offer.positions[side]] = true;
      NoteTie(side, *members_[side][offer.positions[side]]);
    }
  }

  void CountChoices(const std::vector<Offer>& best_first) {
    for (const Side side : {kOld, kNew}) {
      choices_[side].resize(members_[side].size());
      for (const Offer& offer : best_first) {
        Choices& choices = choices_[side][offer.positions[side]];
        if (++choices.count == 2) choices.second_best = offer.likeness;
      }
    }
  }

  // Takes the best offer that two candidates have left. A candidate whose closest is tied cannot
  // move on to another, since it may be the one that the tie belongs to.
  bool IsDoubtful(const Offer& offer) const {
    const auto [i, j] = offer.positions;
    if (pairing_.OfOld(members_[kOld][i]->id) != nullptr ||
        pairing_.OfNew(members_[kNew][j]->id) != nullptr) {
      return false;
    }
    const Choices& of_old = choices_[kOld][i];
    const Choices& of_new = choices_[kNew][j];
    const bool is_first_choice = offer.likeness > std::max(of_old.second_best, of_new.second_best);
    return tied_[kOld][i] || tied_[kNew][j] || (!is_first_choice && of_old.count != of_new.count);
  }

  Pairing& pairing_;
  const Pass& pass_;
  const std::array<Members, 2>& members_;
  std::array<std::vector<bool>, 2> tied_;
  std::array<std::vector<Choices>, 2> choices_;
  absl::flat_hash_map<Hash, Positions> holders_;  // The new candidates that have each feature.
};

double Likeness(absl::Span<const Hash> a, absl::Span<const Hash> b) {
  return Likeness(CountShared(a, b), a.size() + b.size());
}

size_t CountShared(absl::Span<const Hash> a, absl::Span<const Hash> b) {
  size_t shared = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    if (a[i] == b[j]) ++shared;
    ++(a[i] < b[j] ? i : j);
  }
  return shared;
}

std::vector<Hash> AsFeatures(std::vector<Hash> hashes) {
  llvm::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

Pairing::Pairing(size_t old_count, size_t new_count)
    : states_{std::vector(old_count, kOpen), std::vector(new_count, kOpen)} {}

bool Pairing::Add(const Pair& pair) {
  if (!IsOpen(kOld, pair.old_id) || !IsOpen(kNew, pair.new_id)) return false;
  states_[kOld][pair.old_id] = states_[kNew][pair.new_id] = pairs_.size();
  pairs_.push_back(pair);
  return true;
}

void Pairing::Close(Side side, uint32_t id) {
  if (IsOpen(side, id)) states_[side][id] = kClosed;
}

void Pairing::Run(const Pass& pass, absl::Span<const Candidate> old_ones,
                  absl::Span<const Candidate> new_ones) {
  std::vector<std::array<Members, 2>> groups;  // In the order of their first old candidates.
  absl::flat_hash_map<Hash, uint32_t> positions;
  for (const Candidate& each : old_ones) {
    if (!IsOpen(kOld, each.id)) continue;
    const auto [entry, is_new] = positions.try_emplace(each.group, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second][kOld].push_back(&each);
  }
  for (const Candidate& each : new_ones) {
    const auto entry = IsOpen(kNew, each.id) ? positions.find(each.group) : positions.end();
    if (entry != positions.end()) groups[entry->second][kNew].push_back(&each);
  }
  for (const std::array<Members, 2>& members : groups) {
    if (!members[kNew].empty()) Group(*this, pass, members).Run();
  }
}

}  // namespace cxxremap::pairing
