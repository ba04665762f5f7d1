#ifndef REMAP_NAMES_REWRITE_TERM_REWRITER_H_
#define REMAP_NAMES_REWRITE_TERM_REWRITER_H_

// Applies the rules to a parsed symbol.

#include <cstddef>

#include "llvm/ADT/SmallVector.h"
#include "remap/names/itanium/fingerprint.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/term_factory.h"
#include "remap/names/rewrite/directed_rules.h"
#include "remap/names/rules/rule.h"

namespace cxxremap {

// The places where the rules allow a name several spellings. Rewriting it again for as long as
// Next() is true goes through every combination.
class Choices {
 public:
  // Returns which of `options` spellings to use at `place`. A place that comes up again gets the
  // same answer. `rule` is the rule that allows several, or null if the first is so likely that the
  // name counts as settled.
  size_t Pick(Fingerprint place, size_t options, const Rule* rule) {
    if (options == 1) return 0;
    if (rule_ == nullptr) rule_ = rule;
    for (const Choice& choice : choices_) {
      if (choice.place == place) return choice.taken;
    }
    if (choices_.size() < kMaxPlaces) choices_.push_back({place, 0, options});
    return 0;
  }

  bool Next() {
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().options) {
      choices_.pop_back();
    }
    return !choices_.empty();
  }

  // The first rule that left something open.
  const Rule* rule() const { return rule_; }

 private:
  // Places past this many always take their first option, as there would be too many combinations
  // to list.
  static constexpr size_t kMaxPlaces = 16;

  struct Choice {
    Fingerprint place;
    size_t taken;
    size_t options;
  };

  llvm::SmallVector<Choice, 2> choices_;
  const Rule* rule_ = nullptr;
};

// Gives the new name `path` the tags, linkage and template arguments of the old name's levels,
// `olds`. So under `rename Box Crate`, Box<int> becomes Crate<int>. Returns null if it is unclear
// which level of `path` should get them.
const Term* RenamedTerm(const Levels& olds, const Term& path, TermFactory& make);

// Adds `static` to a name that lacks it, or removes it from one that has it. Returns null if the
// mangling would not show the difference.
const Term* WithOtherLinkage(const Term& name, TermFactory& make);

struct RewrittenTerm {
  const Term* term = nullptr;       // Null if unsettled or too deep.
  const Rule* unsettled = nullptr;  // One that allows more spellings than can be listed.
  const Rule* applied = nullptr;    // One of those that changed it.
};

// Applies the rules once, from the root down, so that a rule for a whole name wins over a rule for
// a part of it. `term` and `make` must both use Equivalences::None().
RewrittenTerm RewriteTerm(const Term& term, const DirectedRules& rules, Choices& choices,
                          TermFactory& make);

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_TERM_REWRITER_H_
