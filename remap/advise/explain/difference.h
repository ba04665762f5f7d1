#ifndef REMAP_ADVISE_EXPLAIN_DIFFERENCE_H_
#define REMAP_ADVISE_EXPLAIN_DIFFERENCE_H_

// Finds the places in which two symbols differ, for `explain` to show and `infer` to learn from.

#include <cstdint>
#include <vector>

#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

// A place where two symbols are not equivalent.
struct Difference {
  enum class Sort : uint8_t {
    kName,        // Two qualified names, each as BarePath() gives it.
    kIdentifier,  // Two identifiers of something local or dependent, which has no qualified name.
    kTag,         // Either may be null.
    kType,
    kLinkage,      // Two scoped names, of which one is static.
    kConstraints,  // What clang 18 began to mangle.
    kArguments,    // Two specialisations of one template. Either may be the plain name.
    kModule,       // Either may be null.
    kNumber,       // Two sibling lambdas, unnamed types or local classes.
    kOther,        // Only a rule for the whole symbol could bridge it.
  };

  Sort sort;
  const Term* old_part;
  const Term* new_part;
};

// The places where two terms differ, from left to right; only the first few dozen if there are
// many. `make` must use the same rules as the factory that made the terms.
std::vector<Difference> Differences(const Term& old_term, const Term& new_term, TermFactory& make);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_DIFFERENCE_H_
