#ifndef REMAP_NAMES_REWRITE_DIRECTED_EDITS_H_
#define REMAP_NAMES_REWRITE_DIRECTED_EDITS_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "remap/names/itanium/omissions.h"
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

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_DIRECTED_EDITS_H_
