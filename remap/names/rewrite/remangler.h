#ifndef REMAP_NAMES_REWRITE_REMANGLER_H_
#define REMAP_NAMES_REWRITE_REMANGLER_H_

// Rewrites a symbol: parses it, applies the rules, and mangles the result. The source also
// implements the public Rewriter, which adds files and suffixes.

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "remap/names/itanium/omissions.h"
#include "remap/names/rewrite/directed_rules.h"
#include "remap/names/rewrite/splicer.h"
#include "remap/names/rewrite/term_rewriter.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The `template` and `module` rules, read in one direction. Terms here are made under no rules.
class DirectedEdits {
 public:
  // `rules` must outlive this.
  DirectedEdits(const RuleSet& rules, Direction direction);

  bool empty() const { return templates_.empty() && modules_.empty(); }

  // Applies them to what `rewritten` holds so far.
  void Apply(RewrittenTerm& rewritten, TermFactory& make) const;

 private:
  struct Template {
    ArgumentPattern from;
    ArgumentPattern to;
    const Rule* rule;
  };
  struct Module {
    const Term* to;  // Or null.
    const Rule* rule;
    bool conflicts;
  };

  const Term* ApplyToTemplate(const Term& original, const Term& term, MovedParameters& moved,
                              RewrittenTerm& rewritten, TermFactory& make) const;

  Parser terms_;
  absl::flat_hash_map<Fingerprint, std::vector<Template>> templates_;  // By path.
  absl::flat_hash_map<Fingerprint, Module> modules_;
};

// Rewrites a symbol that has no file or suffix, and checks that the result is equivalent to it.
// Safe to share between threads.
class Remangler {
 public:
  // `rules` must outlive this.
  Remangler(const RuleSet& rules, Direction direction)
      : equivalences_(rules.equivalences()),
        rules_(rules, direction),
        splicer_(rules_),
        edits_(rules, direction) {}

  // A Splicer only saves time, and a test turns it off to show that.
  Rewrite Apply(std::string_view symbol, bool may_splice = true) const;

  const DirectedRules& rules() const { return rules_; }

 private:
  Rewrite ApplyTo(const Term& term, std::string_view symbol, Parser& parser) const;
  Rewrite ApplyOnce(const Term& term, std::string_view symbol, Choices& choices,
                    TermFactory& make) const;

  const Equivalences& equivalences_;
  DirectedRules rules_;
  Splicer splicer_;
  DirectedEdits edits_;
};

// Appends a spelling that is not there yet.
void AddSpelling(std::vector<std::string>& spellings, std::string spelling);

// Whether a rename took a symbol out of an anonymous namespace or removed its `static`, and left
// nothing else that keeps it local to its file. Profiles then no longer put the file before it.
bool BecameExternal(std::string_view old_symbol, std::string_view new_symbol);

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_REMANGLER_H_
