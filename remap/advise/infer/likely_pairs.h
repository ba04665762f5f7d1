// Guesses which vanished name became which new one. These pairs are only leads: a rule that is made
// from them still has to pass a trial.

#ifndef REMAP_ADVISE_INFER_LIKELY_PAIRS_H_
#define REMAP_ADVISE_INFER_LIKELY_PAIRS_H_

#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rules.h"
#include "remap/advise/infer/build.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/pairing/pairing.h"

namespace cxxremap {

// Sample profiles have no control-flow hashes. So this compares their functions by who calls or
// inlines whom, and at which line offset.
class CallSites {
 public:
  CallSites() = default;
  CallSites(const Build& old_build, const Build& new_build,
            const std::vector<FunctionPair>& matched);

  // The places from which matched functions call an unmatched one, as the features of a Candidate.
  // A place has the same hash in both builds.
  std::vector<pairing::Hash> CallersOf(const Function& function) const;

  // Two points for each call site that calls the old function in the old build and the new one in
  // the new. One point for each offset at which both call the same matched function.
  int Points(const FunctionPair& pair) const;

 private:
  struct Sites {
    std::vector<pairing::Hash> callers;
    std::vector<pairing::Hash> callees;
  };

  absl::flat_hash_map<const Function*, Sites> sites_;  // Of the unmatched functions.
};

// First pairs functions that are called from the same places. Then it pairs those that have the
// same shape, if no other function on either side has it. A shape is a symbol without the parts
// that a rename may change.
std::vector<FunctionPair> LikelyPairs(const Functions& vanished, const Functions& appeared,
                                      const Equivalences& rules, const CallSites& call_sites = {});

// Pairs functions that have one qualified name, as `signature ::` would, but also across the
// specialisations of a class. `template` rules are found from those.
std::vector<FunctionPair> PairsWithOneName(const Functions& vanished, const Functions& appeared,
                                           const Rules& rules);

// About one in `divisor` of the functions, chosen by the last part of their names, so that both
// sides keep the same ones across a rename of anything else.
Functions Sample(const Functions& functions, size_t divisor);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_LIKELY_PAIRS_H_
