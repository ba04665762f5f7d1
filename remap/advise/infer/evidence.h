// Judges a proposed rule by the pairs that it brings together. docs/infer.md has the scale.

#ifndef REMAP_ADVISE_INFER_EVIDENCE_H_
#define REMAP_ADVISE_INFER_EVIDENCE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/advise/infer/build.h"
#include "remap/advise/infer/likely_pairs.h"
#include "remap/advise/infer/proposals.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// Tells whether the two builds are versions of the same code, judging by the names that already
// match. If they are, two functions with one qualified name are likely the same function. In two
// unrelated programs they need not be.
class Surroundings {
 public:
  Surroundings() = default;

  // `namesakes` are the pairs of unmatched names that have one qualified name.
  Surroundings(const std::vector<FunctionPair>& matched, const Functions& vanished,
               const std::vector<FunctionPair>& namesakes, const Equivalences& rules);

  // Whether most functions that are not templates match, and have the same bodies.
  bool is_same_program() const { return is_same_program_; }

  // Whether a term mentions a library that was upgraded: a top-level namespace or class in which
  // several matched functions changed their name or body.
  bool MentionsNewVersion(const Term& term) const;

 private:
  bool is_same_program_ = false;
  absl::flat_hash_map<Fingerprint, size_t> changes_;  // By top-level name.
};

// Scores two functions by their control-flow hashes. A shared hash means more if few other
// functions have it.
class Bodies {
 public:
  Bodies(const Build& old_build, const Build& new_build);

  struct Comparison {
    bool differ = false;  // Both have hashes, and none in common.
    int points = 0;
    uint64_t hash = 0;  // The one in common.
  };
  Comparison Compare(const FunctionPair& pair) const;

  // Whether the old build is a profile, in which this function was never called.
  bool NeverRan(const Function& old_function) const {
    return has_weights_ && old_function.weight == 0;
  }

 private:
  bool has_weights_ = false;
  absl::flat_hash_map<uint64_t, std::pair<uint32_t, uint32_t>> functions_with_;  // Old and new.
};

// Adds up the points for one proposed rule, from the pairs that match only because of it.
class RuleEvidence {
 public:
  // What a proposal is judged against.
  struct Background {
    const RuleSet* rules;  // The rules in force when it was proposed.
    const Bodies* bodies;
    const CallSites* call_sites;
    const Surroundings* surroundings;
    const Build* old_build;
    const Build* new_build;
  };

  RuleEvidence(Proposal proposal, Background background);

  void Add(const FunctionPair& pair, Parser& parser);

  // Why the rule should not be trusted, or nothing if it should.
  std::optional<std::string> Doubt() const;

  // Whether anything at all speaks for it.
  bool HasSupport() const { return !points_by_function_.empty() || in_both_sources_ > 0; }

 private:
  struct Symbols {
    const Term* old_symbol;
    const Term* new_symbol;
  };

  Bodies::Comparison CompareBodies(const FunctionPair& pair) const;
  bool IsInBothSources(const FunctionPair& pair) const;
  void AddForName(const FunctionPair& pair, Symbols symbols, TermFactory& make);
  int PointsForEdit(const FunctionPair& pair, Symbols symbols, TermFactory& make) const;
  void Count(Fingerprint function, int points);
  int Points() const;

  Proposal proposal_;
  Background background_;
  size_t pairs_ = 0;
  size_t in_both_sources_ = 0;  // Of the pairs, those with a function that was only inlined.
  int bonus_ = 0;

  // The points that each function gave. All its overloads and specialisations count as one
  // function.
  absl::flat_hash_map<Fingerprint, int> points_by_function_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_EVIDENCE_H_
