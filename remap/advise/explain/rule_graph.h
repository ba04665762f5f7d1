#ifndef REMAP_ADVISE_EXPLAIN_RULE_GRAPH_H_
#define REMAP_ADVISE_EXPLAIN_RULE_GRAPH_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The rules as steps between spellings. Two terms are at the same node if they have the same
// signature, and so differ at most in parts that are themselves equivalent.
class RuleGraph {
 public:
  struct Step {
    const Term* from;
    const Term* to;
    uint32_t rule;  // Its place in RuleSet::rules().
  };

  // `rules` must outlive this.
  explicit RuleGraph(const RuleSet& rules);

  // The term without the wrappers that the rules ignore.
  const Term* Essential(const Term* term) const;
  Fingerprint NodeOf(const Term* term) const { return SignatureOf(*Essential(term), rules_); }

  // A shortest route. Empty if there is none.
  const std::vector<Step>& Route(Fingerprint from, Fingerprint to);

  // The `tag` rules that lead from one tag to another, either of which may be kNoTag.
  std::vector<uint32_t> TagRoute(std::string_view from, std::string_view to,
                                 std::string_view scope);

 private:
  struct TagOperand {
    std::string_view text;
    const Term* node;
    uint32_t rule;
  };

  void Connect(const Term* a, const Term* b, uint32_t rule);
  std::vector<const TagOperand*> OperandsMatching(std::string_view tag,
                                                  std::string_view scope) const;

  const RuleSet& set_;
  const Equivalences& rules_;
  Parser operands_;
  absl::flat_hash_map<Fingerprint, std::vector<Step>> steps_;
  absl::node_hash_map<std::pair<Fingerprint, Fingerprint>, std::vector<Step>> routes_;
  absl::flat_hash_map<std::string_view, std::vector<TagOperand>> literal_tags_;
  std::vector<std::pair<TagPattern, TagOperand>> wildcard_tags_;
};

}  // namespace cxxremap

#endif  // REMAP_ADVISE_EXPLAIN_RULE_GRAPH_H_
