#include "remap/advise/infer/infer.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/explain/rule_tracer.h"
#include "remap/advise/infer/evidence.h"
#include "remap/advise/infer/likely_presets.h"
#include "remap/advise/infer/pairing.h"
#include "remap/advise/infer/proposer.h"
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

std::vector<std::string_view> NamesOf(const Functions& functions) {
  std::vector<std::string_view> names;
  names.reserve(functions.size());
  for (const Function* function : functions) names.push_back(function->name);
  return names;
}

Functions AllOf(const Side& side) {
  Functions functions;
  functions.reserve(side.functions().size());
  for (const Function& function : side.functions()) functions.push_back(&function);
  return functions;
}

void Credit(InferredRule& rule, const FunctionPair& pair) {
  ++rule.functions;
  rule.weight += static_cast<double>(pair.old_function->weight);
  // The best example shows this rule alone, and is short and hot.
  const auto rank = [](const FunctionPair& example) {
    constexpr size_t kReadableBytes = 80;
    const Function& f = *example.old_function;
    return std::tuple(example.rules_needed, std::max(f.name.size(), kReadableBytes), ~f.weight,
                      f.name.size(), f.name);
  };
  if (rule.functions == 1 || rank(pair) < rank(rule.example)) rule.example = pair;
}

class Inferrer {
 public:
  Inferrer(const Side& old_side, const Side& new_side, const Rules& known)
      : known_(known),
        rules_(known),
        bodies_(old_side, new_side),
        vanished_(AllOf(old_side)),
        appeared_(AllOf(new_side)) {
    result_.old_functions = vanished_.size();
    for (const Function* function : vanished_)
      result_.total_weight += static_cast<double>(function->weight);
    Settle(Match(known));
    result_.unmatched_before = vanished_.size();
  }

  Inference Run() {
    Try(LikelyPresets(vanished_, appeared_));
    for (int round = 0; round < kMaxRounds && !vanished_.empty() && !appeared_.empty(); ++round) {
      if (!Round()) break;
    }
    return Finish();
  }

 private:
  // What some proposals would recover, and which of the inferred rules each pair needs.
  struct Trial {
    Rules rules;
    std::vector<FunctionPair> pairs;
    std::map<std::string, std::vector<FunctionPair>, std::less<>> pairs_by_rule;
  };

  const Equivalences& equivalences() const { return RuleSet::Of(rules_).equivalences(); }

  std::vector<FunctionPair> Match(const Rules& rules) const {
    const Mapping mapping(Index(rules, NamesOf(appeared_), Threads::kAll), NamesOf(vanished_),
                          Threads::kAll);
    std::vector<FunctionPair> pairs;
    for (size_t i = 0; i < mapping.size(); ++i) {
      if (mapping.match(i).found())
        pairs.push_back({vanished_[i], appeared_[mapping.match(i).position]});
    }
    return pairs;
  }

  // Both sides' functions are in one array each, so their addresses are in order.
  void Settle(const std::vector<FunctionPair>& pairs) {
    const auto remove = [&](Functions& functions, const Function* FunctionPair::* side) {
      if (pairs.empty()) return;
      const Function* first = functions.front();
      std::vector<bool> paired(functions.back() - first + 1);
      for (const FunctionPair& pair : pairs) paired[pair.*side - first] = true;
      llvm::erase_if(functions, [&](const Function* function) { return paired[function - first]; });
    };
    remove(vanished_, &FunctionPair::old_function);
    remove(appeared_, &FunctionPair::new_function);
    for (const FunctionPair& pair : pairs) matched_.push_back(pair.old_function);
  }

  // Returns whether it found any rule.
  bool Round() {
    if (const size_t divisor = std::min(vanished_.size(), appeared_.size()) / kSampleSize;
        divisor > 1) {
      const auto pairs =
          LikelyPairs(Sample(vanished_, divisor), Sample(appeared_, divisor), equivalences());
      if (Try(Proposer(pairs, matched_, vanished_, equivalences()).General({}))) return true;
    }
    const Proposer proposer(LikelyPairs(vanished_, appeared_, equivalences()), matched_, vanished_,
                            equivalences());
    rejected_.clear();
    doubtful_.clear();
    for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
      if (Try(proposer.General(rejected_))) return true;
    }
    return Try(proposer.Specific());
  }

  // Accepts the proposals that the evidence bears out, and returns whether there were any. One may
  // owe its matches to another that fails, so those that pass are tried again without it.
  bool Try(std::vector<Proposal> proposals) {
    if (proposals.size() > kMaxProposals) proposals.resize(kMaxProposals);
    llvm::erase_if(proposals, [&](const Proposal& proposal) {
      if (accepted_.count(proposal.rule) == 0 && RuleSet::IsValid(proposal.rule)) return false;
      rejected_.insert(proposal.rule);
      return true;
    });
    for (int attempt = 0; attempt < kMaxAttempts && !proposals.empty(); ++attempt) {
      std::optional<Trial> trial = RunTrial(proposals);
      if (!trial) return false;
      const size_t tried = proposals.size();
      llvm::erase_if(proposals, [&](const Proposal& proposal) {
        return !Judge(proposal, trial->pairs_by_rule[proposal.rule]);
      });
      if (proposals.size() == tried) {
        Accept(*trial);
        return true;
      }
    }
    return false;
  }

  std::optional<Trial> RunTrial(const std::vector<Proposal>& proposals) const {
    Trial trial;
    for (const auto& entry : accepted_) trial.pairs_by_rule[entry.first];
    for (const Proposal& proposal : proposals) trial.pairs_by_rule[proposal.rule];
    std::string text;
    for (const auto& entry : trial.pairs_by_rule) text += entry.first + "\n";
    const absl::StatusOr<Rules> rules = RuleSet::Extend(known_, text, kInferredFile);
    if (!rules.ok()) return std::nullopt;  // Together they are past a limit.
    trial.rules = *rules;
    trial.pairs = Match(trial.rules);
    if (trial.pairs_by_rule.size() == 1) {
      trial.pairs_by_rule.begin()->second = trial.pairs;
      return trial;
    }
    RuleTracer tracer(trial.rules);
    for (FunctionPair& pair : trial.pairs) {
      const std::vector<const Rule*> needed =
          tracer.RulesBetween(pair.old_function->name, pair.new_function->name);
      pair.rules_needed = needed.size();
      for (const Rule* rule : needed) {
        const auto entry =
            trial.pairs_by_rule.find((rule->used_by != nullptr ? rule->used_by : rule)->text);
        if (entry == trial.pairs_by_rule.end()) continue;
        std::vector<FunctionPair>& pairs = entry->second;
        if (pairs.empty() || pairs.back().old_function != pair.old_function) pairs.push_back(pair);
      }
    }
    return trial;
  }

  bool Judge(const Proposal& proposal, const std::vector<FunctionPair>& pairs) {
    Evidence evidence(proposal, equivalences(), bodies_, RuleSet::Of(rules_).Has(Rule::Kind::kUse));
    for (const FunctionPair& pair : pairs) evidence.Add(pair, parser_);
    const std::optional<std::string> doubt = evidence.Doubt();
    if (!doubt) return true;
    rejected_.insert(proposal.rule);
    if (evidence.HasWitness()) {
      InferredRule& doubtful = doubtful_.emplace_back(InferredRule{proposal.rule, *doubt});
      for (const FunctionPair& pair : pairs) Credit(doubtful, pair);
    }
    return false;
  }

  void Accept(const Trial& trial) {
    for (const auto& [rule, pairs] : trial.pairs_by_rule) {
      InferredRule& accepted = accepted_[rule];
      accepted.rule = rule;
      for (const FunctionPair& pair : pairs) Credit(accepted, pair);
    }
    rules_ = trial.rules;
    Settle(trial.pairs);
  }

  Inference Finish() {
    for (auto& entry : accepted_) result_.accepted.push_back(std::move(entry.second));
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
    result_.unmatched_after = vanished_.size();
    return std::move(result_);
  }

  const Rules known_;
  Rules rules_;
  const Bodies bodies_;
  Functions matched_;
  Functions vanished_;
  Functions appeared_;
  std::map<std::string, InferredRule> accepted_;
  std::set<std::string> rejected_;
  std::vector<InferredRule> doubtful_;
  Parser parser_;
  Inference result_;
};

}  // namespace

Inference Infer(const Side& old_side, const Side& new_side, const Rules& known) {
  return Inferrer(old_side, new_side, known).Run();
}

}  // namespace cxxremap
