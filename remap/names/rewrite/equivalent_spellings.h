#ifndef REMAP_NAMES_REWRITE_EQUIVALENT_SPELLINGS_H_
#define REMAP_NAMES_REWRITE_EQUIVALENT_SPELLINGS_H_

// Lists the old names that a function of the new build may have had.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cxxremap/rules.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rewrite/remangler.h"
#include "remap/names/rewrite/renumberer.h"

namespace cxxremap {

struct Spellings {
  // The name itself, then what it was before the whole change, then the rest. None twice.
  std::vector<std::string> names;

  // Whether `names` has every name whose symbol and file are equivalent.
  bool complete = true;
};

// Lists what a profile may call a function, so that a reader can ask its table for each. The rules
// hold both ways, chain, and may have been applied at only some places of a name. A scope that a
// rule adds is not repeated without end, as in shop::v2::v2::v2.
//
// Safe to share between threads.
class EquivalentSpellings {
 public:
  explicit EquivalentSpellings(Rules rules);

  // Lists at most `limit` spellings of "[file;]symbol[suffixes]". They have a file only if `name`
  // has. So if the function may have been local to a file before, the list is marked incomplete.
  Spellings Of(std::string_view name, size_t limit) const;

 private:
  Spellings OfSymbol(std::string_view symbol, size_t limit) const;
  Spellings OfFile(std::string_view file, bool base_name, size_t limit) const;

  Rules rules_;
  DirectedRules forward_;
  Remangler backward_;
  PathMover paths_forward_;
  PathMover paths_backward_;
  Renumberer numbers_backward_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_EQUIVALENT_SPELLINGS_H_
