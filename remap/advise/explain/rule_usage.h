#ifndef REMAP_ADVISE_EXPLAIN_RULE_USAGE_H_
#define REMAP_ADVISE_EXPLAIN_RULE_USAGE_H_

// Warns of each rule that matched nothing, and suggests what its author may have meant.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "cxxremap/rules.h"
#include "remap/advise/explain/rule_tracer.h"

namespace cxxremap {

class Vocabulary;

// Collects the matches of a run, and finds the user's rules that none of them needed.
class RuleUsage {
 public:
  using Names = std::vector<std::string_view>;

  // `new_build` is null if there is none, and otherwise must outlive this.
  RuleUsage(Rules rules, const Index* new_build);
  ~RuleUsage();

  // `matches[i]` is the new name of `old_names[i]`, or empty if it has none. Neither list need
  // outlive the call.
  void Add(const Names& old_names, const Names& matches);

  // A warning for each unused rule. It names the operand that no name has, and what may have been
  // meant.
  std::vector<std::string> Warnings(const Names& new_names) const;

 private:
  void Credit(std::string_view old_name, std::string_view new_name);
  void CreditMatches(const Names& old_names, const Names& matches);
  void CreditCandidates(std::string_view old_name);
  std::vector<const Rule*> UnusedRules() const;

  Rules rules_;
  const Index* new_build_;
  std::optional<RuleTracer> tracer_;
  absl::flat_hash_set<std::string> unused_;
  bool unknown_moves_ = false;

  // What Warnings() needs. These are filled only while some rule is still unused.
  std::unique_ptr<Vocabulary> olds_;
  absl::flat_hash_set<size_t> matched_;  // Hashes of new names.
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_RULE_USAGE_H_
