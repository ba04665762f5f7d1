#include "remap/advise/explain/rule_tracer.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/names/index/equivalence_class.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rewrite/renumberer.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/rule_set.h"
#include "remap/names/rust/rust_name.h"

namespace cxxremap {

namespace {

// A graph whose nodes are spellings and whose edges are rules, so that `rename A B` joins A to B.
// Two terms share a node if they have the same SignatureOf(), which means that they differ only in
// parts that are themselves equivalent.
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

RuleGraph::RuleGraph(const RuleSet& rules)
    : set_(rules), rules_(rules.equivalences()), operands_(rules_) {
  for (uint32_t index = 0; index < rules.rules().size(); ++index) {
    const Rule& rule = rules.rules()[index];
    for (const Equation& equation : rule.equations) {
      const EquationTerms terms = TermsOf(equation, operands_);
      Connect(terms.old_side, terms.new_side, index);
    }
    if (rule.kind != Rule::Kind::kTag) continue;
    const auto add = [&](std::string_view text) {
      const TagOperand operand = {text, operands_.factory().Leaf(Kind::kText, text), index};
      if (TagPattern::HasWildcard(text)) {
        wildcard_tags_.emplace_back(TagPattern::Parse(text).value_or(TagPattern()), operand);
      } else {
        literal_tags_[text].push_back(operand);
      }
      return operand.node;
    };
    const Term* old_side = add(rule.old_side);
    Connect(old_side, add(rule.new_side), index);
  }
}

void RuleGraph::Connect(const Term* a, const Term* b, uint32_t rule) {
  steps_[NodeOf(a)].push_back({a, b, rule});
  steps_[NodeOf(b)].push_back({b, a, rule});
}

const Term* RuleGraph::Essential(const Term* term) const {
  while (term->IsWrapper() && SignatureOf(*term, rules_) == term->left->key) term = term->left;
  return term;
}

const std::vector<RuleGraph::Step>& RuleGraph::Route(Fingerprint from, Fingerprint to) {
  const auto [cached, added] = routes_.try_emplace({from, to});
  std::vector<Step>& route = cached->second;
  if (!added) return route;

  absl::flat_hash_map<Fingerprint, const Step*> reached_by = {{from, nullptr}};
  std::vector<Fingerprint> queue = {from};
  for (size_t next = 0; next < queue.size() && !reached_by.contains(to); ++next) {
    const auto steps = steps_.find(queue[next]);
    if (steps == steps_.end()) continue;
    for (const Step& step : steps->second) {
      const Fingerprint node = NodeOf(step.to);
      if (reached_by.try_emplace(node, &step).second) queue.push_back(node);
    }
  }
  for (const Step* step = reached_by[to]; step != nullptr; step = reached_by[NodeOf(step->from)]) {
    route.push_back(*step);
  }
  std::reverse(route.begin(), route.end());
  return route;
}

std::vector<const RuleGraph::TagOperand*> RuleGraph::OperandsMatching(
    std::string_view tag, std::string_view scope) const {
  std::vector<const TagOperand*> matching;
  const auto add = [&](const TagOperand& operand) {
    const std::vector<std::string>& scopes = set_.rules()[operand.rule].scopes;
    if (scopes.empty() || std::count(scopes.begin(), scopes.end(), scope) > 0)
      matching.push_back(&operand);
  };
  if (const auto literal = literal_tags_.find(tag); literal != literal_tags_.end()) {
    std::for_each(literal->second.begin(), literal->second.end(), add);
  }
  for (const auto& [pattern, operand] : wildcard_tags_) {
    if (tag != kNoTag && pattern.Matches(tag)) add(operand);
  }
  return matching;
}

std::vector<uint32_t> RuleGraph::TagRoute(std::string_view from, std::string_view to,
                                          std::string_view scope) {
  const std::vector<const TagOperand*> starts = OperandsMatching(from, scope);
  const std::vector<const TagOperand*> ends = OperandsMatching(to, scope);
  if (starts.empty() || ends.empty()) return {};
  for (const TagOperand* start : starts) {
    const auto same_rule = [&](const TagOperand* end) { return end->rule == start->rule; };
    if (std::any_of(ends.begin(), ends.end(), same_rule)) return {start->rule};
  }
  std::vector<uint32_t> rules;
  for (const Step& step : Route(starts[0]->node->key, ends[0]->node->key))
    rules.push_back(step.rule);
  // Without a route, it is two overlapping patterns that link them.
  return rules.empty() ? std::vector{starts[0]->rule, ends[0]->rule} : rules;
}

}  // namespace

// Walks two equivalent terms together. Where their signatures differ, a route through the rules
// leads from one to the other, and the parts of each operand on the way are walked in turn.
class RuleTracer::Proof {
 public:
  explicit Proof(Rules rules)
      : rules_(std::move(rules)),
        set_(RuleSet::Of(rules_)),
        graph_(set_),
        backward_(set_, Direction::kNewToOld),
        renumberer_(set_, Direction::kOldToNew) {
    for (const auto [place, rule] : llvm::enumerate(set_.rules())) {
      places_[&rule] = place;
      if (rule.kind == Rule::Kind::kIgnoreRustHashes) rust_rule_ = &rule;
      if (rule.kind == Rule::Kind::kIgnoreFiles) files_rule_ = place;
    }
    const auto ignores = [](const Rule& rule) { return rule.kind == Rule::Kind::kIgnore; };
    ignore_rule_ = llvm::find_if(set_.rules(), ignores) - set_.rules().begin();
  }

  std::vector<const Rule*> Between(std::string_view old_name, std::string_view new_name) {
    if (rust_rule_ != nullptr && AreOneRustFunction(old_name, new_name)) return {rust_rule_};
    std::vector<const Rule*> renumbered;
    const Rewrite moved =
        renumberer_.empty() ? Rewrite() : renumberer_.Apply(old_name, &renumbered);
    const ProfileName a =
        ProfileName::Split(renumbered.empty() ? old_name : std::string_view(moved.name));
    const ProfileName b = ProfileName::Split(new_name);
    parser_.Reset(set_.equivalences());
    used_.clear();
    visited_.clear();
    taken_apart_.clear();
    if (a.symbol != b.symbol) Symbols(a, b);
    if (set_.Has(Rule::Kind::kPath)) Files(a, b);
    if (files_rule_ && AreInOtherFiles(old_name, new_name)) used_.push_back(*files_rule_);
    for (const Rule* rule : renumbered) used_.push_back(places_[rule]);

    llvm::sort(used_);
    used_.erase(std::unique(used_.begin(), used_.end()), used_.end());
    std::vector<const Rule*> rules;
    rules.reserve(used_.size());
    for (const uint32_t index : used_) rules.push_back(&set_.rules()[index]);
    return rules;
  }

 private:
  void Symbols(const ProfileName& a, const ProfileName& b) {
    if (a.IsFileInitializer()) return FileNames(a.symbol, b.symbol);
    const Term* old_term = parser_.Parse(a.symbol).term;
    const Term* new_term = parser_.Parse(b.symbol).term;
    if (old_term == nullptr || new_term == nullptr) return;
    Walk(old_term, new_term, 0);
    if (set_.equivalences().omissions() != nullptr) Omitted(a.symbol, b.symbol);
    if (set_.edits() != nullptr && old_term->key != new_term->key) Signatures(*old_term, *new_term);
    // Friends and concept-ids were made alike as they were parsed, which leaves no trace.
    if (used_.empty() && set_.Has(Rule::Kind::kIgnore) && old_term->key == new_term->key) {
      used_.push_back(ignore_rule_);
    }
  }

  // The `template` and `module` rules that leave something out of only one of the two.
  void Omitted(std::string_view a, std::string_view b) {
    const auto uses_in = [&](std::string_view symbol) {
      std::vector<Omissions::Use> uses;
      set_.equivalences().omissions()->Apply(*parser_.ParseWhole(symbol).term, make(), &uses);
      return absl::flat_hash_set<Omissions::Use>(uses.begin(), uses.end());
    };
    absl::flat_hash_set<Omissions::Use> olds = uses_in(a);
    for (const Omissions::Use& use : uses_in(b)) {
      if (olds.erase(use) == 0) used_.push_back(use.first);
    }
    for (const Omissions::Use& use : olds) used_.push_back(use.first);
  }

  // The `signature` rules of the functions that only the old symbol has, and the renames of those.
  void Signatures(const Term& a, const Term& b) {
    absl::flat_hash_set<Fingerprint> unchanged;
    absl::flat_hash_map<Fingerprint, const Term*> new_paths;
    ForEachTerm(b, [&](const Term& term) {
      if (term.kind != Kind::kFunction) return;
      unchanged.insert(term.key);
      const Term* path = DeclaredPath(*term.left, make());
      new_paths[path->key] = path;
    });
    ForEachTerm(a, [&](const Term& term) {
      if (term.kind != Kind::kFunction || unchanged.contains(term.key)) return;
      const Rule* rule = set_.edits()->SignatureRuleFor(*term.left, make());
      if (rule != nullptr) used_.push_back(places_[rule]);
      const Term* path = DeclaredPath(*term.left, make());
      Walk(path, new_paths[path->key], 0);
    });
  }

  bool AreInOtherFiles(std::string_view old_name, std::string_view new_name) const {
    const ClassMember a(old_name, 0, set_.equivalences());
    const ClassMember b(new_name, 0, set_.equivalences());
    return a.has_file() && b.has_file() && !SameFile(a, b);
  }

  void FileNames(std::string_view a, std::string_view b) {
    Walk(make().Leaf(Kind::kFileName, a), make().Leaf(Kind::kFileName, b), 0);
  }

  void Files(const ProfileName& a, const ProfileName& b) {
    if (!a.file.empty() && !b.file.empty()) {
      if (a.HasBaseNameOnly() || b.HasBaseNameOnly())
        return FileNames(BaseName(a.file), BaseName(b.file));
      return Walk(make().Path(a.file), make().Path(b.file), 0);
    }
    const std::string_view uniq = Suffixes::Parse(b.suffixes).uniq;
    if (uniq == Suffixes::Parse(a.suffixes).uniq) return;
    const std::string_view file = b.file.empty() ? backward_.FileWithUniq(uniq) : b.file;
    Walk(make().Path(backward_.Path(file).text), make().Path(file), 0);
  }

  void Walk(const Term* a, const Term* b, int depth) {
    if (a == nullptr || b == nullptr || a == b || a->key != b->key || depth > kMaxWalkDepth / 2)
      return;
    if (a->kind == Kind::kText || (a->MayBeShared() && !visited_.insert({a, b}).second)) return;
    if (a->IsWrapper() || b->IsWrapper()) Wrappers(a, b);
    a = graph_.Essential(a);
    b = graph_.Essential(b);
    if (a->kind == Kind::kScoped && b->kind == Kind::kScoped && a->right->key != b->right->key &&
        HasWrapper(a->right, Kind::kInternal) != HasWrapper(b->right, Kind::kInternal)) {
      Renamed(a, b, depth + 1);
    }
    const Fingerprint from = graph_.NodeOf(a);
    const Fingerprint to = graph_.NodeOf(b);
    if (from == to) return Parts(a, b, depth + 1);
    // A rule may contain its own other side, so each pair is taken apart only once.
    const auto parts_once = [&](const Term* x, const Term* y) {
      if (taken_apart_.insert({x, y}).second) Parts(x, y, depth + 1);
    };
    for (const RuleGraph::Step& step : graph_.Route(from, to)) {
      used_.push_back(step.rule);
      parts_once(a, graph_.Essential(step.from));
      a = graph_.Essential(step.to);
    }
    parts_once(a, b);
  }

  // For two terms with the same signature.
  void Parts(const Term* a, const Term* b, int depth) {
    if (a->IsLeaf() || a->kind != b->kind) return;
    if (a->kind == Kind::kTagged) return Walk(Unwrapped(a), Unwrapped(b), depth);
    if (a->kind == Kind::kScoped) {
      Tags(*a, *b);
      if (a->left->key != b->left->key || a->right->key != b->right->key)
        return Renamed(a, b, depth);
    }
    Walk(a->left, b->left, depth);
    Walk(a->right, b->right, depth);
  }

  // `rename` looked through the tags or template arguments of these.
  CXXREMAP_NEVER_INLINE void Renamed(const Term* a, const Term* b, int depth) {
    Levels olds;
    Levels news;
    Dissect(a, olds);
    Dissect(b, news);
    Walk(BarePath(olds, make()), BarePath(news, make()), depth + 4);
    const auto is_plain = [](const Level& level) { return level.IsPlain(); };
    llvm::erase_if(olds, is_plain);
    llvm::erase_if(news, is_plain);
    for (const auto [old_level, new_level] : llvm::zip(olds, news)) {
      Tags(*old_level.scoped, *new_level.scoped);
      if (old_level.templated == nullptr || new_level.templated == nullptr) continue;
      Walk(old_level.templated->right, new_level.templated->right, depth + 4);
    }
  }

  void Wrappers(const Term* a, const Term* b) {
    const auto constraints = [](const Term* term) {
      Fingerprint sum = kNoFingerprint;
      for (; term->IsWrapper(); term = term->left) {
        if (term->kind >= Kind::kDeclared) sum = sum + term->right->key;
      }
      return sum;
    };
    if (set_.Has(Rule::Kind::kIgnore) && constraints(a) != constraints(b))
      used_.push_back(ignore_rule_);
  }

  // Pairs each tag that only one of two scoped names has with its equivalent, or with none.
  CXXREMAP_NEVER_INLINE void Tags(const Term& a, const Term& b) {
    if (!a.right->IsWrapper() && !b.right->IsWrapper()) return;
    const std::string_view scope = TopLevelName(a.left, a.right);
    auto unpaired = TagsOf(b.right);
    for (const Term* tag : TagsOf(a.right)) {
      auto* other =
          llvm::find_if(unpaired, [&](const Term* t) { return t->text() == tag->text(); });
      if (other == unpaired.end()) {
        other = llvm::find_if(unpaired, [&](const Term* t) { return t->key == tag->key; });
        Use(graph_.TagRoute(tag->text(), other != unpaired.end() ? (*other)->text() : kNoTag,
                            scope));
      }
      if (other != unpaired.end()) unpaired.erase(other);
    }
    for (const Term* tag : unpaired) Use(graph_.TagRoute(kNoTag, tag->text(), scope));
  }

  void Use(const std::vector<uint32_t>& rules) {
    used_.insert(used_.end(), rules.begin(), rules.end());
  }

  TermFactory& make() { return parser_.factory(); }

  Rules rules_;
  const RuleSet& set_;
  RuleGraph graph_;
  PathMover backward_;
  Renumberer renumberer_;
  absl::flat_hash_map<const Rule*, uint32_t> places_;
  uint32_t ignore_rule_ = 0;
  std::optional<uint32_t> files_rule_;
  const Rule* rust_rule_ = nullptr;
  Parser parser_;
  std::vector<uint32_t> used_;
  llvm::DenseSet<std::pair<const Term*, const Term*>> visited_;
  llvm::DenseSet<std::pair<const Term*, const Term*>> taken_apart_;
};

RuleTracer::RuleTracer(Rules rules) : proof_(std::make_unique<Proof>(std::move(rules))) {}

RuleTracer::~RuleTracer() = default;

std::vector<const Rule*> RuleTracer::RulesBetween(std::string_view old_name,
                                                  std::string_view new_name) {
  return proof_->Between(old_name, new_name);
}

}  // namespace cxxremap
