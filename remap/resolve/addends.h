// Lets many profiles be added up first and resolved once, even if each has its own functions.

#ifndef REMAP_RESOLVE_ADDENDS_H_
#define REMAP_RESOLVE_ADDENDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "llvm/ADT/BitVector.h"
#include "remap/names/index/hash_numbers.h"
#include "remap/resolve/resolver.h"
#include "remap/resolve/tally.h"

namespace cxxremap {

// Remembers which uses each profile of a sum had, in one bit for each. With that it can say what
// resolving each of them alone would have given.
class Addends {
 public:
  // A hash of each NameUse of a profile, without its weight, in the order of ForEachUse().
  using Uses = std::vector<uint64_t>;

  // Profiles with equal `names` have the same names, and so get the same decisions.
  void Add(const Uses& uses, uint64_t names);

  // Comes after the last Add(), and before what follows.
  void SetSum(const Uses& sum);

  // Whether some have names that others lack.
  bool differ() const { return first_with_names_.size() > 1; }

  struct Warning {
    size_t addend;
    std::string text;
  };

  // What becomes of a name can depend on the other names of its profile, as when two compete for
  // one new name. This returns the warnings of the addends if each would get the decisions of
  // `sum`, and nothing if some might not. `sum` was resolved with these builds and no verdicts,
  // and has no context-sensitive records.
  std::optional<std::vector<Warning>> Confirm(const Resolution& sum, const Resolver& resolver,
                                              const NewBuild* new_build,
                                              absl::Span<const Symbols> old_build) const;

  // Adds the findings of `sum` to the tally, each once for every addend that it is true of.
  void Count(const Resolution& sum, Tally& tally) const;

 private:
  // Each distinct use has a number, in the order in which they came. An addend has all the numbers
  // below `first_lacking`, which saves most of the bits if the addends are alike.
  struct Addend {
    uint32_t first_lacking = 0;
    llvm::BitVector rest;
  };

  // The positions among the sum's uses of those that an addend has.
  std::vector<uint32_t> UsesOf(size_t addend) const;

  std::vector<Addend> addends_;
  absl::flat_hash_map<uint64_t, size_t> first_with_names_;  // Positions in `addends_`.
  HashNumbers numbers_;
  std::vector<uint32_t> in_sum_;  // By number: its position among the sum's uses, if it has one.
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_ADDENDS_H_
