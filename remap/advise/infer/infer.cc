#include "remap/advise/infer/infer.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/advise/infer/edit_proposals.h"
#include "remap/advise/infer/evidence.h"
#include "remap/advise/infer/likely_presets.h"
#include "remap/advise/infer/pairing.h"
#include "remap/advise/infer/proposer.h"
#include "remap/advise/infer/summary.h"
#include "remap/advise/infer/trial.h"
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
    Settle(MatchFunctions(rules_, vanished_, appeared_));
  }

  // Both builds' functions are in one array each, so their addresses are in order.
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
    llvm::erase_if(vanished_, [](const Function* function) { return function->is_resolved; });
    matched_.insert(matched_.end(), pairs.begin(), pairs.end());
    call_sites_ = CallSites(old_build_, new_build_, matched_);
  }

  std::vector<FunctionPair> Likely() const {
    return LikelyPairs(vanished_, appeared_, equivalences(), call_sites_.pairs());
  }

  // The unmatched names that `signature` could pair. Takes stock of their surroundings.
  std::vector<FunctionPair> Namesakes() {
    const absl::StatusOr<Rules> any = RuleSet::Extend(rules_, "signature ::", kInferredFile);
    if (!any.ok()) return {};
    std::vector<FunctionPair> pairs = MatchFunctions(*any, vanished_, appeared_);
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

  void FindSignatures() {
    if (vanished_.empty() || appeared_.empty()) return;
    std::vector<Proposal> proposals = SignatureProposals(Namesakes(), equivalences());
    if (!Sift(proposals)) return;
    PairsByRule grouped;
    for (const std::string& rule : GroupedByScope(proposals)) grouped[rule];
    if (const std::optional<Trial> trial = RunTrial(std::move(grouped))) Accept(*trial);
  }

  // From the most general of each pair's rules to the narrower ones.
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
    Evidence evidence(proposal, {&RuleSet::Of(rules_), &bodies_, &call_sites_, &surroundings_,
                                 new_build_.lists_all()});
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
    Settle(trial.pairs);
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

}  // namespace cxxremap
