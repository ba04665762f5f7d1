#include "remap/names/rules/rule_set.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cxxremap/rules.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/LineIterator.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rules/rule.h"
#include "remap/names/rules/rule_parser.h"
#include "remap/names/rules/words.h"
#include "remap/support/input.h"
#include "remap/support/status.h"

namespace cxxremap {

namespace {

// The longest chain of rules in which each applies only because the one before made two terms
// equivalent.
inline constexpr int kMaxClosureRounds = 100;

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

// Works out all that the equations imply: they chain, and terms whose parts are equivalent are
// equivalent. Their order does not change the classes. Returns null past kMaxClosureRounds.
std::unique_ptr<Equivalences> Close(const std::vector<const Equation*>& equations,
                                    const TagClasses& tags, bool ignore_constraints) {
  Closure closure(tags, ignore_constraints);
  closure.Add(equations);
  return closure.Solve();
}

constexpr size_t kMaxRules = 200'000;
constexpr size_t kMaxRuleBytes = size_t{16} << 20;

// Every pattern is compared with every other, in every scope.
constexpr size_t kMaxWildcards = 256;
constexpr size_t kMaxTagScopes = 256;

// Each use of a template is compared with all the rules for it.
constexpr size_t kMaxTemplateRules = 4096;

std::string MoreThan(size_t limit, std::string_view what) {
  return ("more than " + std::to_string(limit) + " ").append(what);
}

}  // namespace

absl::StatusOr<Rules> RuleSet::Read(const std::vector<Input>& files) {
  auto set = std::make_shared<RuleSet>();
  Parser parser;
  size_t bytes = 0;
  for (const Input& file : files) {
    bytes += file.bytes().size();
    if (bytes > kMaxRuleBytes)
      return FileError(file.name(), MoreThan(kMaxRuleBytes >> 20, "MiB of rules"));
    ASSIGN_OR_RETURN(const Input text, file.AsText());
    RETURN_IF_ERROR(set->Add(text.bytes(), text.name(), nullptr, parser));
  }
  RETURN_IF_ERROR(set->CloseAll());
  return Rules(std::move(set));
}

absl::StatusOr<Rules> RuleSet::Extend(const Rules& rules, const std::string& text,
                                      std::string_view file) {
  auto set = std::make_shared<RuleSet>();
  Parser parser;
  for (const Rule& rule : Of(rules).rules()) {
    if (rule.used_by == nullptr) RETURN_IF_ERROR(set->Add(rule, parser));
  }
  RETURN_IF_ERROR(set->Add(text, file, nullptr, parser));
  RETURN_IF_ERROR(set->CloseAll());
  return Rules(std::move(set));
}

Rules RuleSet::Subset(absl::FunctionRef<bool(const Rule&)> keep) const {
  auto set = std::make_shared<RuleSet>();
  Parser parser;
  absl::Status status;
  for (const Rule& rule : rules_) {
    if (rule.used_by == nullptr && keep(rule)) status.Update(set->Add(rule, parser));
  }
  status.Update(set->CloseAll());
  // Without a rule that cut it short, a chain may be past its limit. No rules match least.
  return status.ok() ? Rules(std::move(set)) : Rules();
}

bool RuleSet::IsValid(std::string_view line) {
  Parser parser;
  const auto words = SplitWords(line);
  return line.find_first_of("\r\n") == line.npos && words.ok() && !words->empty() &&
         ParseRule(*words, parser).ok();
}

absl::Status RuleSet::Add(std::string_view text, std::string_view file, const Rule* used_by,
                          Parser& parser) {
  const bool pairs = IsPairFile(text);
  for (llvm::line_iterator line({text, ""}); !line.is_at_end(); ++line) {
    const auto words = SplitWords(*line);
    if (words.ok() && words->empty()) continue;
    absl::StatusOr<Rule> rule = !words.ok() ? words.status()
                                : pairs     ? ParsePair(words->front(), words->back(), parser)
                                            : ParseRule(*words, parser);
    if (!rule.ok())
      return LineError(file, line.line_number(), std::string(rule.status().message()));
    rule->file = file;
    rule->line = line.line_number();
    rule->used_by = used_by;
    RETURN_IF_ERROR(Add(*std::move(rule), parser));
    if (!pairs) continue;
    // A pair of file-local names may say that their file moved, too.
    const std::string_view from = ProfileName::Split(words->front()).file;
    const std::string_view to = ProfileName::Split(words->back()).file;
    if (from.empty() || to.empty() || from == to) continue;
    ASSIGN_OR_RETURN(Rule moved, ParseRule({"path", from, to}, parser));
    moved.file = file;
    moved.line = line.line_number();
    RETURN_IF_ERROR(Add(std::move(moved), parser));
  }
  return absl::OkStatus();
}

absl::Status RuleSet::Add(Rule parsed, Parser& parser) {
  const Rule& rule = rules_.emplace_back(std::move(parsed));
  const auto past = [&](size_t limit, std::string_view what) {
    return LineError(rule.file, rule.line, MoreThan(limit, what));
  };
  kinds_ |= 1U << static_cast<unsigned>(rule.kind);
  tag_scopes_ += rule.scopes.size();
  if (rule.kind == Rule::Kind::kTag && TagPattern::HasWildcard(rule.text)) ++wildcards_;
  if (rule.kind == Rule::Kind::kTemplate && ++templates_ > kMaxTemplateRules) {
    return past(kMaxTemplateRules, "`template` rules");
  }
  if (rules_.size() > kMaxRules) return past(kMaxRules, "rules");
  if (wildcards_ > kMaxWildcards) return past(kMaxWildcards, "rules with wildcards");
  if (tag_scopes_ > kMaxTagScopes) return past(kMaxTagScopes, "names after `in`");

  const Preset* preset = rule.kind == Rule::Kind::kUse ? FindPreset(rule.old_side) : nullptr;
  if (preset == nullptr || std::count(presets_.begin(), presets_.end(), preset->name) > 0) {
    return absl::OkStatus();
  }
  presets_.push_back(preset->name);
  return Add(preset->text, preset->name, rule.used_by != nullptr ? rule.used_by : &rule, parser);
}

absl::Status RuleSet::CloseAll() {
  // Sorted, so that not even a limit or the value of a key depends on the order.
  std::vector<const Rule*> sorted;
  sorted.reserve(rules_.size());
  for (const Rule& rule : rules_) sorted.push_back(&rule);
  std::sort(sorted.begin(), sorted.end(),
            [](const Rule* a, const Rule* b) { return a->text < b->text; });

  std::vector<TagClasses::Equation> tags;
  std::vector<const Equation*> all;
  std::vector<const Equation*> not_renames;
  for (const Rule* rule : sorted) {
    if (rule->kind == Rule::Kind::kTag && rule->scopes.empty())
      tags.push_back({rule->old_side, rule->new_side, ""});
    for (const std::string& scope : rule->scopes)
      tags.push_back({rule->old_side, rule->new_side, scope});
    for (const Equation& equation : rule->equations) {
      all.push_back(&equation);
      if (!CanReuseNames(rule->kind)) not_renames.push_back(&equation);
    }
  }
  tags_ = TagClasses(tags);
  const bool renames = std::any_of(rules_.begin(), rules_.end(),
                                   [](const Rule& rule) { return CanReuseNames(rule.kind); });
  equivalences_ = Close(all, tags_, Has(Rule::Kind::kIgnore));
  if (renames) without_renames_ = Close(not_renames, tags_, Has(Rule::Kind::kIgnore));
  if (equivalences_ == nullptr || (renames && without_renames_ == nullptr)) {
    return FileError(
        rules_.front().file,
        MoreThan(kMaxClosureRounds, "rules in a chain, each of which builds on the last"));
  }
  edits_ = AddEdits(*equivalences_);
  return CheckNumbers();
}

std::unique_ptr<const Edits> RuleSet::AddEdits(Equivalences& equivalences) const {
  const bool omits = Has(Rule::Kind::kTemplate) || Has(Rule::Kind::kModule);
  if (!omits && !Has(Rule::Kind::kSignature)) return nullptr;
  auto edits = std::make_unique<Edits>(rules_, equivalences);
  if (omits) equivalences.set_omissions(&edits->omissions());
  return edits;
}

absl::Status RuleSet::CheckNumbers() const {
  std::map<std::pair<std::string_view, uint32_t>, uint32_t> new_of;
  std::map<std::pair<std::string_view, uint32_t>, uint32_t> old_of;
  for (const Rule& rule : rules_) {
    for (const auto& [from, to] : rule.numbers) {
      if (new_of.try_emplace({rule.old_side, from}, to).first->second != to) {
        return LineError(rule.file, rule.line, "two new numbers for " + std::to_string(from));
      }
      if (to != Rule::kRemoved &&
          old_of.try_emplace({rule.old_side, to}, from).first->second != from) {
        return LineError(rule.file, rule.line, "two old numbers for " + std::to_string(to));
      }
    }
  }
  return absl::OkStatus();
}

Rules::Rules() : Rules(*RuleSet::Read({})) {}

Rules::Rules(std::shared_ptr<const RuleSet> set) : set_(std::move(set)) {}

absl::StatusOr<Rules> Rules::Parse(std::string_view text, std::string_view file_name) {
  return RuleSet::Read({Input::FromBytes(text, file_name)});
}

absl::StatusOr<Rules> Rules::Parse(const std::vector<RuleFile>& files) {
  std::vector<Input> inputs;
  inputs.reserve(files.size());
  for (const RuleFile& file : files) inputs.push_back(Input::FromBytes(file.text, file.name));
  return RuleSet::Read(inputs);
}

absl::StatusOr<Rules> Rules::Load(const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(Input input, Input::Read(path));
    inputs.push_back(std::move(input));
  }
  return RuleSet::Read(inputs);
}

}  // namespace cxxremap
