#ifndef REMAP_ADVISE_INFER_EVIDENCE_H_
#define REMAP_ADVISE_INFER_EVIDENCE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "remap/advise/infer/build.h"
#include "remap/advise/infer/call_sites.h"
#include "remap/advise/infer/proposer.h"
#include "remap/advise/infer/surroundings.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// How much it means that two functions have the same control-flow hash.
class Bodies {
 public:
  Bodies(const Build& old_build, const Build& new_build);

  struct Comparison {
    bool differ = false;  // Both have hashes, and none in common.
    int points = 0;
    uint64_t hash = 0;  // The one in common.
  };
  Comparison Compare(const FunctionPair& pair) const;

 private:
  absl::flat_hash_map<uint64_t, std::pair<uint32_t, uint32_t>> functions_with_;  // Old and new.
};

// The case for one proposal, from the pairs that it brought together. docs/infer.md has the scale.
class Evidence {
 public:
  // What a proposal is judged against.
  struct Background {
    const RuleSet* rules;  // Those that it was made under.
    const Bodies* bodies;
    const CallSites* call_sites;
    const Surroundings* surroundings;
    bool new_build_lists_all;
  };

  Evidence(Proposal proposal, Background background);

  void Add(const FunctionPair& pair, Parser& parser);

  // Why the rule should not be trusted, or nothing if it should.
  std::optional<std::string> Doubt() const;

  // Whether anything at all speaks for it.
  bool HasSupport() const { return !points_by_function_.empty(); }

 private:
  struct Symbols {
    const Term* old_symbol;
    const Term* new_symbol;
  };

  Bodies::Comparison CompareBodies(const FunctionPair& pair) const;
  void AddForName(const FunctionPair& pair, Symbols symbols, TermFactory& make);
  int PointsForEdit(const FunctionPair& pair, Symbols symbols, TermFactory& make) const;
  void Count(Fingerprint function, int points);
  int Points() const;

  Proposal proposal_;
  Background background_;
  size_t pairs_ = 0;
  int bonus_ = 0;

  // The points of each function that says something, with its overloads and specialisations as one.
  absl::flat_hash_map<Fingerprint, int> points_by_function_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_EVIDENCE_H_
