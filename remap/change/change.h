// What became of each line and each function between two builds. It takes only their outlines and
// what the rules have matched, and knows nothing of counts or of a profile's format.

#ifndef REMAP_CHANGE_CHANGE_H_
#define REMAP_CHANGE_CHANGE_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "cxxremap/rules.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/change/build.h"
#include "remap/change/lines.h"
#include "remap/change/symbols.h"
#include "remap/names/pairing/pairing.h"

namespace cxxremap::change {

// What the resolver has made of a profile's names. Functions are known by the ids of their names.
struct ExactMatches {
  // Old name, new name. The new one is 0 if it is outside the new outline.
  std::vector<std::pair<Id, Id>> names;

  // The old names that the rules allow to be one of several new ones.
  absl::flat_hash_set<Id> ambiguous;

  // The new names that have a record from outside the old outline, such as one from a run of the
  // new build. No guess may give them a second one.
  std::vector<Id> taken;
};

class Change {
 public:
  // The outlines must outlive this. It takes about linear time, and is the same in every run.
  Change(const Outline& old_outline, const Outline& new_outline, const Rules& rules,
         const ExactMatches& matches);

  const Build& old_build() const { return old_; }
  const Build& new_build() const { return new_; }
  const LineMap& lines() const { return lines_; }

  // The pairs of symbols that their names and declarations alone give.
  const SymbolPairs& symbols() const { return symbols_; }

  // The pairs of functions, by the ids of their names. An exact match stands, unless the source
  // lines show that lambdas have taken each other's names. The rest are paired by symbol, and last
  // by the source lines that only one function on each side has.
  const pairing::Pairing& functions() const { return functions_; }

  // The bodies that a new function had. There may be several, since each compile can give an inline
  // function another. There are none for a new program's `main`, although that name has a partner.
  absl::Span<const Function* const> OldBodiesOf(const Function& new_function) const {
    return old_bodies_[new_.PositionOf(new_function)];
  }

  // The pairs of units, by position.
  const pairing::Pairing& units() const { return units_; }

 private:
  void ShareLines();
  void ShareSymbol(Id old_symbol, Id new_symbol);
  void PairUnits();
  void PairBodies();

  Build old_;
  Build new_;
  LineMap lines_;
  SymbolPairs symbols_;
  pairing::Pairing functions_;
  pairing::Pairing units_;
  std::vector<llvm::SmallVector<const Function*, 1>> old_bodies_;  // By position in `new_`.
};

}  // namespace cxxremap::change

#endif  // REMAP_CHANGE_CHANGE_H_
