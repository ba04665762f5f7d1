#include "remap/names/rules/closure.h"

#include <cstdint>
#include <deque>
#include <utility>

#include "llvm/ADT/IntEqClasses.h"
#include "remap/names/rules/equation_terms.h"

namespace cxxremap {
namespace {

// Congruence closure over every part of every operand. A class's key is the key that its first
// member has under no equations.
class Closure {
 public:
  Closure(const TagClasses& tags, bool ignore_constraints)
      : tags_(tags), ignore_constraints_(ignore_constraints), rules_(WithTable({})) {}

  void Add(const std::vector<const Equation*>& equations) {
    Parser parser(*rules_);
    for (const Equation* equation : equations) {
      parser.Reset(*rules_);
      const EquationTerms terms = TermsOf(*equation, parser);
      const uint32_t a = Intern(*terms.old_side);
      const uint32_t b = Intern(*terms.new_side);
      classes_.join(a, b);
      if (equation->form == Equation::Form::kQualifiedName) renames_.emplace_back(a, b);
    }
  }

  std::unique_ptr<Equivalences> Solve() {
    // A signature can consult the last round's table, so one quiet round does not prove the end.
    for (int round = 0, quiet = 0; quiet < 2; ++round) {
      if (round == kMaxClosureRounds) return nullptr;
      quiet = Round() ? 0 : quiet + 1;
    }
    return std::move(rules_);
  }

 private:
  struct Node {
    Term term;  // Its key is its class's, and its children are other nodes' terms.
    Fingerprint own_key;
    uint32_t left;
    uint32_t right;
  };

  std::unique_ptr<Equivalences> WithTable(Equivalences::Table table) const {
    return std::make_unique<Equivalences>(tags_, ignore_constraints_, std::move(table));
  }

  // Children get lower numbers than their parents. Lists can be too long for recursion.
  uint32_t Intern(const Term& root) {
    for (std::vector<const Term*> pending = {&root}; !pending.empty();) {
      const Term& term = *pending.back();
      const size_t waiting = pending.size();
      if (!term.IsLeaf() && !ids_.contains(term.key)) {
        for (const Term* child : {term.left, term.right}) {
          if (child != nullptr && !ids_.contains(child->key)) pending.push_back(child);
        }
      }
      if (pending.size() > waiting) continue;
      pending.pop_back();
      if (ids_.try_emplace(term.key, nodes_.size()).second) AddNode(term);
    }
    return ids_[root.key];
  }

  void AddNode(const Term& term) {
    classes_.grow(nodes_.size() + 1);
    Node& node = nodes_.emplace_back(Node{term, term.key, 0, 0});
    if (term.IsLeaf()) return;
    if (term.left != nullptr) node.term.left = &nodes_[node.left = ids_[term.left->key]].term;
    if (term.right != nullptr) node.term.right = &nodes_[node.right = ids_[term.right->key]].term;
  }

  // A join shortens the path to the leader and a search does not, so that a chain is walked once.
  uint32_t Leader(uint32_t id) { return classes_.join(id, classes_.findLeader(id)); }

  std::vector<uint8_t> FlagsByClass() {
    std::vector<uint8_t> flags(nodes_.size());
    for (const auto& [a, b] : renames_) {
      const bool moved = Leader(nodes_[a].left) != Leader(nodes_[b].left);
      flags[Leader(a)] |= Term::kRenamed | (moved ? Term::kMoved : 0);
      flags[Leader(nodes_[a].right)] |= Term::kEndsRename;
      flags[Leader(nodes_[b].right)] |= Term::kEndsRename;
    }
    return flags;
  }

  // Joins the classes of nodes with equal signatures. Returns whether there were any to join.
  bool Round() {
    const std::vector<uint8_t> flags = FlagsByClass();
    absl::flat_hash_map<Fingerprint, uint32_t> by_signature = ids_;
    Equivalences::Table table;
    bool joined = false;
    for (uint32_t id = 0; id < nodes_.size(); ++id) {
      Term& term = nodes_[id].term;
      const Fingerprint signature =
          term.IsLeaf() ? nodes_[id].own_key : rules_->Signature(term.kind, term.left, term.right);
      const uint32_t same = by_signature.try_emplace(signature, id).first->second;
      joined |= Leader(id) != Leader(same);
      const uint32_t first = classes_.join(id, same);
      term.key = nodes_[first].own_key;
      term.flags = flags[first] | (term.IsWrapper() ? term.left->flags : 0);
      if (term.key != signature || flags[first] != 0)
        table.Add(term.kind, signature, {term.key, flags[first]});
    }
    rules_ = WithTable(std::move(table));
    return joined;
  }

  const TagClasses& tags_;
  const bool ignore_constraints_;
  std::unique_ptr<Equivalences> rules_;
  std::deque<Node> nodes_;
  absl::flat_hash_map<Fingerprint, uint32_t> ids_;
  llvm::IntEqClasses classes_;
  std::vector<std::pair<uint32_t, uint32_t>> renames_;
};

}  // namespace

std::unique_ptr<Equivalences> Close(const std::vector<const Equation*>& equations,
                                    const TagClasses& tags, bool ignore_constraints) {
  Closure closure(tags, ignore_constraints);
  closure.Add(equations);
  return closure.Solve();
}

}  // namespace cxxremap
