#include "remap/advise/infer/infer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/explain/rule_tracer.h"
#include "remap/advise/infer/evidence.h"
#include "remap/advise/infer/likely_pairs.h"
#include "remap/advise/infer/proposals.h"
#include "remap/names/index/table.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {
namespace {

// A rename that shows only once another is known takes one more round.
constexpr int kMaxRounds = 12;

// How often a round falls back to more specific rules, and tries those that are left.
constexpr int kMaxAttempts = 4;

// Where more names than this have vanished, a sample of them shows the general rules.
constexpr size_t kSampleSize = 8192;

constexpr size_t kMaxProposals = 50'000;

// By the text of a rule, the pairs that need it.
using PairsByRule = std::map<std::string, std::vector<FunctionPair>, std::less<>>;

// The pairs that some rules make of these functions.
std::vector<FunctionPair> MatchFunctions(const Rules& rules, const Functions& olds,
                                         const Functions& news) {
  const Index::Table table(rules, NamesOf(news), Threads::kAll);
  const std::vector<Verdict> verdicts =
      table.MatchAll(NamesOf(olds), Threads::kAll, HashesOf(olds, news));
  std::vector<FunctionPair> pairs;
  for (size_t i = 0; i < olds.size(); ++i) {
    if (verdicts[i].found()) pairs.push_back({olds[i], news[verdicts[i].position]});
  }
  return pairs;
}

// Adds each pair to the list of every rule in `by_rule` that it needs.
void Attribute(const Rules& rules, const std::vector<FunctionPair>& pairs, PairsByRule& by_rule) {
  RuleTracer tracer(rules);
  for (FunctionPair pair : pairs) {
    if (pair.old_function->name == pair.new_function->name) continue;
    const std::vector<const Rule*> needed =
        tracer.RulesBetween(pair.old_function->name, pair.new_function->name);
    pair.rules_needed = needed.size();
    for (const Rule* rule : needed) {
      const auto entry = by_rule.find((rule->used_by != nullptr ? rule->used_by : rule)->text);
      if (entry == by_rule.end()) continue;
      std::vector<FunctionPair>& its = entry->second;
      if (its.empty() || its.back().old_function != pair.old_function) its.push_back(pair);
    }
  }
}

void Credit(InferredRule& rule, const FunctionPair& pair, bool body_differs) {
  ++rule.functions;
  if (body_differs) {
    ++rule.changed_bodies;
  } else {
    rule.weight += pair.old_function->weight;
  }
  // The best example shows this rule alone, and is short and hot.
  const auto rank = [](const FunctionPair& example) {
    constexpr size_t kReadableBytes = 80;
    const Function& f = *example.old_function;
    return std::tuple(example.rules_needed, std::max(f.name.size(), kReadableBytes), -f.weight,
                      f.name.size(), f.name);
  };
  if (rule.functions == 1 || rank(pair) < rank(rule.example)) rule.example = pair;
}

// A rule with the figures and the example of the pairs that need it.
InferredRule Summarize(const std::string& text, const std::string& doubt,
                       const std::vector<FunctionPair>& pairs, const Bodies& bodies) {
  InferredRule rule = {text, doubt};
  for (const FunctionPair& pair : pairs) Credit(rule, pair, bodies.Compare(pair).differ);
  return rule;
}

std::string AsLines(const PairsByRule& rules) {
  std::string text;
  for (const auto& entry : rules) text += entry.first + "\n";
  return text;
}

class Inferrer {
 public:
  Inferrer(const Build& old_build, const Build& new_build, const Rules& known)
      : old_build_(old_build),
        new_build_(new_build),
        known_(known),
        rules_(known),
        bodies_(old_build, new_build) {
    MatchAll();
    result_.unmatched_before = vanished_.size();
  }

  Inference Run(const Measure& measure) {
    Try(LikelyPresets(vanished_, appeared_));
    for (int round = 0; round < kMaxRounds && !vanished_.empty() && !appeared_.empty(); ++round) {
      if (!FindRenames() && !FindTemplatesAndModules()) break;
    }
    FindNumbers();
    FindMovedLocals();
    FindSignatures();
    if (!vanished_.empty() && !appeared_.empty()) Try(ProposerOf(Likely(), {}).Specific());
    return Finish(measure);
  }

 private:
  // What some proposals would recover, and which of the inferred rules each pair needs.
  struct Trial {
    Rules rules;
    std::vector<FunctionPair> pairs;
    PairsByRule pairs_by_rule;
  };

  const Equivalences& equivalences() const { return RuleSet::Of(rules_).equivalences(); }

  void MatchAll() {
    matched_.clear();
    vanished_ = AllOf(old_build_);
    appeared_ = AllOf(new_build_);
    AddMatches(MatchFunctions(rules_, vanished_, appeared_));
  }

  // Takes these pairs out of the unmatched functions. A build keeps its functions in one array, so
  // their addresses serve as indexes.
  void AddMatches(const std::vector<FunctionPair>& pairs) {
    const auto remove = [&](Functions& functions, const Function* FunctionPair::* side) {
      if (pairs.empty()) return;
      const Function* first = functions.front();
      std::vector<bool> paired(functions.back() - first + 1);
      for (const FunctionPair& pair : pairs) paired[pair.*side - first] = true;
      llvm::erase_if(functions, [&](const Function* function) { return paired[function - first]; });
    };
    remove(vanished_, &FunctionPair::old_function);
    remove(appeared_, &FunctionPair::new_function);
    llvm::erase_if(vanished_, [](const Function* function) { return function->is_resolved; });
    matched_.insert(matched_.end(), pairs.begin(), pairs.end());
    call_sites_ = CallSites(old_build_, new_build_, matched_);
  }

  std::vector<FunctionPair> Likely() const {
    return LikelyPairs(vanished_, appeared_, equivalences(), call_sites_);
  }

  // Pairs the unmatched functions that have one qualified name, and updates `surroundings_`.
  std::vector<FunctionPair> Namesakes() {
    std::vector<FunctionPair> pairs = PairsWithOneName(vanished_, appeared_, rules_);
    surroundings_ = Surroundings(matched_, vanished_, pairs, equivalences());
    return pairs;
  }

  Proposer ProposerOf(const std::vector<FunctionPair>& pairs, std::set<Rule::Kind> kinds) const {
    return {pairs, matched_, vanished_, equivalences(), std::move(kinds)};
  }

  // These two return whether they found any rule.
  bool FindRenames() {
    const std::set<Rule::Kind> kinds = {Rule::Kind::kRename, Rule::Kind::kTag, Rule::Kind::kPath,
                                        Rule::Kind::kType};
    if (const size_t divisor = std::min(vanished_.size(), appeared_.size()) / kSampleSize;
        divisor > 1) {
      const auto pairs =
          LikelyPairs(Sample(vanished_, divisor), Sample(appeared_, divisor), equivalences());
      if (Try(ProposerOf(pairs, kinds).General({}))) return true;
    }
    rejected_.clear();
    doubtful_.clear();
    return TryEach(ProposerOf(Likely(), kinds));
  }

  bool FindTemplatesAndModules() {
    return TryEach(ProposerOf(Namesakes(), {Rule::Kind::kTemplate, Rule::Kind::kModule}));
  }

  // These rules undo matches, so their trial is of all the names.
  void FindNumbers() {
    const std::vector<Proposal> proposals =
        RenumberProposals(old_build_, new_build_, RuleSet::Of(rules_));
    if (proposals.empty()) return;
    Namesakes();
    matched_.clear();
    vanished_ = AllOf(old_build_);
    appeared_ = AllOf(new_build_);
    if (!Try(proposals)) MatchAll();
  }

  // No `path` rule fits where only some of a file's local functions are now in another, as when the
  // sources of a unity build are batched anew.
  void FindMovedLocals() {
    const auto is_local = [](const Function* function) {
      return !ProfileName::Split(function->name).file.empty();
    };
    if (llvm::any_of(vanished_, is_local) && llvm::any_of(appeared_, is_local))
      Try({{Rule::Kind::kIgnoreFiles, "ignore files"}});
  }

  void FindSignatures() {
    if (vanished_.empty() || appeared_.empty()) return;
    std::vector<Proposal> proposals = SignatureProposals(Namesakes(), equivalences());
    if (!Sift(proposals)) return;
    PairsByRule grouped;
    for (const std::string& rule : GroupedByScope(proposals)) grouped[rule];
    if (const std::optional<Trial> trial = RunTrial(std::move(grouped))) Accept(*trial);
  }

  // Tries the most general rule for each difference, and then narrower ones for those that failed.
  bool TryEach(const Proposer& proposer) {
    for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
      if (Try(proposer.General(rejected_))) return true;
    }
    return false;
  }

  bool Try(std::vector<Proposal> proposals) {
    const std::optional<Trial> trial = Sift(proposals);
    if (trial) Accept(*trial);
    return trial.has_value();
  }

  // Keeps the proposals that the evidence bears out, and returns their trial if there are any. One
  // may owe its matches to another that fails, so those that pass are tried again without it.
  std::optional<Trial> Sift(std::vector<Proposal>& proposals) {
    if (proposals.size() > kMaxProposals) proposals.resize(kMaxProposals);
    llvm::erase_if(proposals, [&](const Proposal& proposal) {
      if (accepted_.count(proposal.rule) == 0 && RuleSet::IsValid(proposal.rule)) return false;
      rejected_.insert(proposal.rule);
      return true;
    });
    for (int attempt = 0; attempt < kMaxAttempts && !proposals.empty(); ++attempt) {
      PairsByRule rules;
      for (const Proposal& proposal : proposals) rules[proposal.rule];
      std::optional<Trial> trial = RunTrial(std::move(rules));
      if (!trial) break;
      const size_t tried = proposals.size();
      llvm::erase_if(proposals, [&](const Proposal& proposal) {
        return !Judge(proposal, trial->pairs_by_rule[proposal.rule]);
      });
      if (proposals.size() == tried) return trial;
    }
    return std::nullopt;
  }

  std::optional<Trial> RunTrial(PairsByRule by_rule) const {
    for (const auto& entry : accepted_) by_rule[entry.first];
    const absl::StatusOr<Rules> rules = RuleSet::Extend(known_, AsLines(by_rule), kInferredFile);
    if (!rules.ok()) return std::nullopt;  // Together they are past a limit.
    std::vector<FunctionPair> pairs = MatchFunctions(*rules, vanished_, appeared_);
    if (by_rule.size() == 1 && !matched_.empty()) {
      by_rule.begin()->second = pairs;
    } else {
      Attribute(*rules, pairs, by_rule);
    }
    return Trial{*rules, std::move(pairs), std::move(by_rule)};
  }

  bool Judge(const Proposal& proposal, const std::vector<FunctionPair>& pairs) {
    RuleEvidence evidence(proposal, {&RuleSet::Of(rules_), &bodies_, &call_sites_, &surroundings_,
                                     &old_build_, &new_build_});
    for (const FunctionPair& pair : pairs) evidence.Add(pair, parser_);
    const std::optional<std::string> doubt = evidence.Doubt();
    if (!doubt) return true;
    rejected_.insert(proposal.rule);
    if (evidence.HasSupport())
      doubtful_.push_back(Summarize(proposal.rule, *doubt, pairs, bodies_));
    return false;
  }

  void Accept(const Trial& trial) {
    if (matched_.empty()) accepted_.clear();  // The trial was of all the names.
    for (const auto& [rule, pairs] : trial.pairs_by_rule)
      llvm::append_range(accepted_[rule], pairs);
    rules_ = trial.rules;
    AddMatches(trial.pairs);
  }

  Inference Finish(const Measure& measure) {
    const bool measured = measure != nullptr && !accepted_.empty();
    UsableWeights usable = measured ? measure(rules_) : UsableWeights();
    for (const auto& [text, pairs] : accepted_) {
      if (pairs.empty()) continue;
      InferredRule& rule = result_.accepted.emplace_back(Summarize(text, "", pairs, bodies_));
      if (!measured) continue;
      rule.weight = 0;
      for (const FunctionPair& pair : pairs) rule.weight += usable[pair.old_function];
    }
    // The first doubt about a function is the most general one.
    absl::flat_hash_set<const Function*> open(vanished_.begin(), vanished_.end());
    for (InferredRule& doubtful : doubtful_) {
      if (open.erase(doubtful.example.old_function) > 0)
        result_.doubtful.push_back(std::move(doubtful));
    }
    for (std::vector<InferredRule>* rules : {&result_.accepted, &result_.doubtful}) {
      llvm::sort(*rules, [](const InferredRule& a, const InferredRule& b) {
        return std::tie(b.weight, b.functions, a.rule) < std::tie(a.weight, a.functions, b.rule);
      });
    }
    result_.rules = rules_;
    result_.old_functions = old_build_.functions().size();
    result_.unmatched_after = vanished_.size();
    for (const Function& function : old_build_.functions()) {
      result_.total_weight += function.weight;
    }
    return std::move(result_);
  }

  const Build& old_build_;
  const Build& new_build_;
  const Rules known_;
  Rules rules_;
  const Bodies bodies_;
  CallSites call_sites_;
  Surroundings surroundings_;
  std::vector<FunctionPair> matched_;
  Functions vanished_;
  Functions appeared_;
  PairsByRule accepted_;
  std::set<std::string> rejected_;
  std::vector<InferredRule> doubtful_;
  Parser parser_;
  Inference result_;
};

}  // namespace

Inference Infer(const Build& old_build, const Build& new_build, const Rules& known,
                const Measure& measure) {
  return Inferrer(old_build, new_build, known).Run(measure);
}

namespace {

constexpr size_t kMaxDoubtful = 25;
constexpr size_t kExampleBytes = 160;

// A line end in a name must not start a rule.
std::string InComment(std::string_view name) {
  return absl::StrReplaceAll(CxxSpelling(name, kExampleBytes), {{"\n", " "}, {"\r", " "}});
}

std::string Names(size_t count) {
  return absl::StrFormat("%d name%s", count, count == 1 ? "" : "s");
}

std::string Comment(const InferredRule& rule, double total_weight) {
  std::string text = "# Recovers " + Names(rule.functions);
  if (total_weight > 0) {
    // Rounded down, as `check` does.
    const double percent = std::floor(10'000 * rule.weight / total_weight) / 100;
    absl::StrAppendFormat(&text, " and %.2f%% of the weight", percent);
  }
  if (rule.changed_bodies > 0) {
    absl::StrAppendFormat(&text, " (%d with a changed body)", rule.changed_bodies);
  }
  return absl::StrFormat("%s, such as\n#   %s\n#   %s\n", text,
                         InComment(rule.example.old_function->name),
                         InComment(rule.example.new_function->name));
}

}  // namespace

std::string AsRuleFile(const Inference& inference) {
  std::string text = absl::StrFormat("# %d of the old build's %s had no match",
                                     inference.unmatched_before, Names(inference.old_functions));
  if (inference.accepted.empty()) {
    text += inference.unmatched_before > 0 ? ", and no rule was found.\n" : ".\n";
  } else {
    absl::StrAppendFormat(&text, ". With these rules, %d have none.\n", inference.unmatched_after);
  }
  for (const InferredRule& rule : inference.accepted) {
    text += "\n" + Comment(rule, inference.total_weight) + rule.rule + "\n";
  }
  for (size_t i = 0; i < std::min(inference.doubtful.size(), kMaxDoubtful); ++i) {
    const InferredRule& rule = inference.doubtful[i];
    text += "\n# Doubtful: " + rule.doubt + ".\n" + Comment(rule, inference.total_weight) + "# " +
            rule.rule + "\n";
  }
  if (inference.doubtful.size() > kMaxDoubtful) {
    absl::StrAppendFormat(&text, "\n# And %d lighter doubtful rules.\n",
                          inference.doubtful.size() - kMaxDoubtful);
  }
  return text;
}

}  // namespace cxxremap
