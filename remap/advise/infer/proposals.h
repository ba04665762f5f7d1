// The rules that `infer` tries: presets, renames from the differences within likely pairs, and
// `signature` and `renumber` rules.

#ifndef REMAP_ADVISE_INFER_PROPOSALS_H_
#define REMAP_ADVISE_INFER_PROPOSALS_H_

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "remap/advise/explain/suggestion.h"
#include "remap/advise/infer/build.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// A rule to be tried.
struct Proposal {
  Rule::Kind kind;
  std::string rule;

  // The key of the thing that it renames, and how many vanished names mention that thing. Both are
  // zero for a rule that renames no single thing, such as a preset.
  Fingerprint subject = kNoFingerprint;
  size_t vanished = 0;
};

// Turns the differences within likely pairs into rules, each as general as the evidence allows.
class Proposer {
 public:
  // `matched` and `vanished` are the old names that do and do not have a match under `rules`. Only
  // rules of the given `kinds` are proposed.
  Proposer(const std::vector<FunctionPair>& pairs, const std::vector<FunctionPair>& matched,
           const Functions& vanished, const Equivalences& rules, std::set<Rule::Kind> kinds);

  // For each difference, the most general rule that is not among `rejected`, whose subject has left
  // the new build, and that most pairs with that subject agree on.
  std::vector<Proposal> General(const std::set<std::string>& rejected) const;

  // The last resort: an `encoding` rule for each pair whose names differ as well as their
  // signatures.
  const std::vector<Proposal>& Specific() const { return specific_; }

 private:
  struct Subject {
    size_t votes = 0;
    size_t matched = 0;
    size_t vanished = 0;
  };

  struct Alternatives {
    std::vector<Suggestion> suggestions;
    size_t votes = 0;
  };

  void AddPair(const FunctionPair& pair, Parser& parser);
  void CountMentions(const Function& function, size_t Subject::* count, Parser& parser);
  bool IsSound(const Suggestion& suggestion, bool is_last) const;

  const Equivalences& rules_;
  std::set<Rule::Kind> kinds_;
  std::vector<Alternatives> alternatives_;
  absl::flat_hash_map<std::pair<Fingerprint, Fingerprint>, size_t> alternatives_of_;
  absl::flat_hash_map<std::string, size_t> votes_;  // By rule.
  absl::flat_hash_map<Fingerprint, Subject> subjects_;
  std::vector<Proposal> specific_;
};

// The presets that are worth a trial, because something typical of them, such as libc++'s
// `std::__1`, is in the names of only one side.
std::vector<Proposal> LikelyPresets(const Functions& vanished, const Functions& appeared);

// A rule for each function of these pairs, which have one qualified name each.
std::vector<Proposal> SignatureProposals(const std::vector<FunctionPair>& namesakes,
                                         const Equivalences& rules);

// Shortens a list of `signature` rules: where one class or namespace has too many to read, a rule
// for that scope replaces them.
std::vector<std::string> GroupedByScope(const std::vector<Proposal>& signatures);

// A `renumber` rule for each set of sibling lambdas whose control-flow hashes show that they
// changed places.
std::vector<Proposal> RenumberProposals(const Build& old_build, const Build& new_build,
                                        const RuleSet& rules);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_PROPOSALS_H_
