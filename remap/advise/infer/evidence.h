#ifndef REMAP_ADVISE_INFER_EVIDENCE_H_
#define REMAP_ADVISE_INFER_EVIDENCE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "remap/advise/infer/proposer.h"
#include "remap/advise/infer/side.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {

// How much it means that two functions have the same control-flow hash.
class Bodies {
 public:
  Bodies(const Side& old_side, const Side& new_side);

  struct Comparison {
    bool differ = false;  // Both have hashes, and none in common.
    int points = 0;
    uint64_t hash = 0;  // The one in common.
  };
  Comparison Compare(const FunctionPair& pair) const;

 private:
  absl::flat_hash_map<uint64_t, std::pair<uint32_t, uint32_t>> bearers_;  // Old and new.
};

// The case for one proposal, from the pairs that it brought together. docs/infer.md has the scale.
class Evidence {
 public:
  // `rules` are those that the proposal was made under. After a change of standard library, bodies
  // differ for reasons that say nothing about a rename.
  Evidence(Proposal proposal, const Equivalences& rules, const Bodies& bodies,
           bool bodies_may_differ);

  void Add(const FunctionPair& pair, Parser& parser);

  // Why the rule should not be trusted, or nothing if it should.
  std::optional<std::string> Doubt() const;

  // Whether anything at all speaks for it.
  bool HasWitness() const { return !witnesses_.empty(); }

 private:
  enum class Sort : uint8_t { kPreset, kTag, kPath, kOther };

  int Points() const;

  Proposal proposal_;
  const Equivalences& rules_;
  const Bodies& bodies_;
  bool bodies_may_differ_;
  Sort sort_ = Sort::kOther;
  size_t pairs_ = 0;
  int bonus_ = 0;

  // The points of each function that says something, with its overloads and specialisations as one.
  absl::flat_hash_map<Fingerprint, int> witnesses_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_EVIDENCE_H_
