#ifndef REMAP_NAMES_REWRITE_REMANGLER_H_
#define REMAP_NAMES_REWRITE_REMANGLER_H_

#include <string>
#include <string_view>
#include <vector>

#include "cxxremap/rewriter.h"
#include "remap/names/rewrite/choices.h"
#include "remap/names/rewrite/directed_edits.h"
#include "remap/names/rewrite/directed_rules.h"

namespace cxxremap {

// Rewrites a bare symbol, and proves the result. Safe to share between threads.
class Remangler {
 public:
  // `rules` must outlive this.
  Remangler(const RuleSet& rules, Direction direction)
      : equivalences_(rules.equivalences()), rules_(rules, direction), edits_(rules, direction) {}

  Rewrite Apply(std::string_view symbol) const;

  const DirectedRules& rules() const { return rules_; }

 private:
  Rewrite ApplyTo(const Term& term, std::string_view symbol, Parser& parser) const;
  Rewrite ApplyOnce(const Term& term, std::string_view symbol, Choices& choices,
                    TermFactory& make) const;

  const Equivalences& equivalences_;
  DirectedRules rules_;
  DirectedEdits edits_;
};

// Appends a spelling that is not there yet.
void AddSpelling(std::vector<std::string>& spellings, std::string spelling);

// Whether a rename took a symbol out of an anonymous namespace or removed its `static`, and left
// nothing else that keeps it local to its file. Profiles then no longer put the file before it.
bool BecameExternal(std::string_view old_symbol, std::string_view new_symbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_REMANGLER_H_
