// Pairs the old and new functions that keys leave over, one to one.
//
// A caller runs passes, the surest first. In each pass it puts every candidate in a group, and may
// describe it by features. Within a group, the two that share the most features are paired first.
//
//   Pairing pairing(old_names.size(), new_names.size());
//   pairing.Run({Reason::kQualifiedName, /*exact=*/true, OnTie::kAmbiguous}, olds, news);
//   if (const Pair* pair = pairing.OfOld(3)) Use(new_names[pair->new_id]);

#ifndef REMAP_NAMES_PAIRING_PAIRING_H_
#define REMAP_NAMES_PAIRING_PAIRING_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/types/span.h"

namespace cxxremap::pairing {

// A hash of whatever tells something apart. It is the same in every run, and so are the pairs.
using Hash = uint64_t;

template <typename... Parts>
Hash HashOf(Parts... parts) {
  Hash hash = sizeof...(parts);
  ((hash = (hash * 0xD6E8FEB86659FD93 + static_cast<uint64_t>(parts)) * 0x9E3779B97F4A7C15,
    hash ^= hash >> 29),
   ...);
  return hash;
}

enum Side : uint8_t { kOld, kNew };

// What the two of a pair have in common.
enum class Reason : uint8_t {
  kKey,              // The rules give their names one key.
  kSymbol,           // The symbol, in files of different paths.
  kQualifiedName,    // The name without parameters and template arguments.
  kBodyHash,         // The control-flow hash.
  kDeclarationLine,  // The source line that declares them.
  kSourceLines,      // The source lines that their code came from.
  kShape,            // The symbol without the parts that some kind of rename changes.
  kCallSites,        // The places from which functions that are paired already call them.
};

struct Pair {
  uint32_t old_id = 0;
  uint32_t new_id = 0;
  Reason reason = Reason::kKey;

  // The user's rules say that they are one function. Any other pair is a likely guess, and what is
  // made from it must be reported as an estimate or a proposal.
  bool exact = false;
};

struct Candidate {
  uint32_t id = 0;
  Hash group = 0;                   // Only candidates of one group are compared.
  std::vector<Hash> features = {};  // Sorted, each once.
};

// What to do with a candidate that is equally like two others.
enum class OnTie : uint8_t {
  kNoPair,     // Leave them all to later passes.
  kAmbiguous,  // Keep them all out of later passes too.
  kInOrder,    // Pair them in the order given, if the group has equally many on both sides.
  kFirst,      // Pair them in the order given.
};

struct Pass {
  Reason reason = Reason::kKey;
  bool exact = false;
  OnTie on_tie = OnTie::kNoPair;

  // Two candidates of less Likeness() are never paired.
  double least_likeness = 0;

  // If set, it can forbid a pair.
  std::function<bool(uint32_t old_id, uint32_t new_id)> allows = nullptr;

  // A candidate whose closest went to another takes its next closest only if both have equally
  // many to choose from. Otherwise some function came or went, and it counts as tied.
  bool doubts_second_choices = false;

  // How many new candidates each old one is compared with.
  size_t most_compared = 32;
};

// The share of their features that two candidates have in common, from 0 to 1. Two that have no
// features at all are alike.
double Likeness(absl::Span<const Hash> a, absl::Span<const Hash> b);

// The same from counts: `total` is the number of features of the one plus those of the other.
inline double Likeness(size_t shared, size_t total) {
  return total == 0 ? 1 : 2.0 * static_cast<double>(shared) / static_cast<double>(total);
}

size_t CountShared(absl::Span<const Hash> a, absl::Span<const Hash> b);

// Sorts features and removes repeats, as a Candidate needs them.
std::vector<Hash> AsFeatures(std::vector<Hash> hashes);

// The pairs so far. Each side numbers its own ids from 0.
class Pairing {
 public:
  Pairing(size_t old_count, size_t new_count);

  // Adds a pair that was found in another way. Returns false unless both were still open.
  bool Add(const Pair& pair);

  // Keeps a candidate out of all later passes, although it has no partner.
  void Close(Side side, uint32_t id);

  // Pairs those of the candidates that are still open. It takes linear time: in a large group, such
  // as the thousands of instantiations of one template, each candidate is compared only with a few
  // that share its rarest features.
  void Run(const Pass& pass, absl::Span<const Candidate> old_ones,
           absl::Span<const Candidate> new_ones);

  bool IsOpen(Side side, uint32_t id) const { return states_[side][id] == kOpen; }
  bool IsAmbiguous(Side side, uint32_t id) const { return states_[side][id] == kAmbiguous; }

  // Null without a partner. The next call of Add() or Run() invalidates the result.
  const Pair* OfOld(uint32_t id) const { return Of(kOld, id); }
  const Pair* OfNew(uint32_t id) const { return Of(kNew, id); }

  // In the order in which they were made.
  const std::vector<Pair>& pairs() const { return pairs_; }

 private:
  class Group;

  // Any other state is a position in `pairs_`.
  static constexpr uint32_t kOpen = UINT32_MAX;
  static constexpr uint32_t kAmbiguous = UINT32_MAX - 1;
  static constexpr uint32_t kClosed = UINT32_MAX - 2;

  const Pair* Of(Side side, uint32_t id) const {
    return states_[side][id] < kClosed ? &pairs_[states_[side][id]] : nullptr;
  }

  std::array<std::vector<uint32_t>, 2> states_;  // By side and id.
  std::vector<Pair> pairs_;
};

}  // namespace cxxremap::pairing

#endif  // REMAP_NAMES_PAIRING_PAIRING_H_
