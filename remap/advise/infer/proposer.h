#ifndef REMAP_ADVISE_INFER_PROPOSER_H_
#define REMAP_ADVISE_INFER_PROPOSER_H_

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "remap/advise/explain/suggestion.h"
#include "remap/advise/infer/build.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {

// A rule to be tried.
struct Proposal {
  Rule::Kind kind;
  std::string rule;

  // The key of what it renames, and how many of the names that vanished have that. Zero for a rule
  // that is not about one thing.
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

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_PROPOSER_H_
