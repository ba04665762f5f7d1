#ifndef REMAP_NAMES_REWRITE_TERM_REWRITER_H_
#define REMAP_NAMES_REWRITE_TERM_REWRITER_H_

#include "remap/names/itanium/term_factory.h"
#include "remap/names/rewrite/choices.h"
#include "remap/names/rewrite/directed_rules.h"

namespace cxxremap {

struct RewrittenTerm {
  const Term* term = nullptr;       // Null if unsettled or too deep.
  const Rule* unsettled = nullptr;  // One that allows more spellings than can be listed.
  const Rule* applied = nullptr;    // One of those that changed it.
};

// Applies the rules once, from the root down, so that the one that covers most wins. Both `term`
// and `make` must be under no rules.
RewrittenTerm RewriteTerm(const Term& term, const DirectedRules& rules, Choices& choices,
                          TermFactory& make);

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_TERM_REWRITER_H_
