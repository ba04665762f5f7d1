#include "remap/advise/infer/proposer.h"

#include <map>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

// A subject has left the new build if at most one in this many of its names still match.
constexpr size_t kStragglers = 5;

// A type that lives on, such as `unsigned long`, needs this many pairs before it gets a rule.
constexpr size_t kVotesForLivingType = 8;

bool IsTemplateOrLocal(const Term& symbol) {
  const Term* subject = SubjectOf(symbol);
  Levels levels;
  if (subject == nullptr || Dissect(subject, levels)->kind != Kind::kRoot) return true;
  return llvm::any_of(levels, [](const Level& level) { return level.templated != nullptr; });
}

}  // namespace

Proposer::Proposer(const std::vector<FunctionPair>& pairs, const Functions& matched,
                   const Functions& vanished, const Equivalences& rules)
    : rules_(rules) {
  Parser parser;
  for (const FunctionPair& pair : pairs) AddPair(pair, parser);
  for (const Ladder& ladder : ladders_) {
    for (const Bridge& bridge : ladder.bridges) {
      votes_[bridge.rule] += ladder.votes;
      subjects_[bridge.subject].votes += ladder.votes;
    }
  }
  if (subjects_.empty()) return;
  CountMentions(matched, &Subject::matched);
  CountMentions(vanished, &Subject::vanished);
}

void Proposer::AddPair(const FunctionPair& pair, Parser& parser) {
  const auto vote = [&](Fingerprint a, Fingerprint b, const auto& bridges) {
    const auto [ladder, added] = ladder_of_.try_emplace({a, b}, ladders_.size());
    if (added) ladders_.push_back({bridges()});
    ++ladders_[ladder->second].votes;
  };
  const ProfileName a = ProfileName::Split(pair.old_function->name);
  const ProfileName b = ProfileName::Split(pair.new_function->name);
  parser.Reset(rules_);
  TermFactory& make = parser.factory();
  if (!a.file.empty() && !b.file.empty()) {
    const bool base_names = a.HasBaseNameOnly() || b.HasBaseNameOnly();
    const std::string_view old_file = base_names ? BaseName(a.file) : a.file;
    const std::string_view new_file = base_names ? BaseName(b.file) : b.file;
    const Fingerprint from = make.Path(old_file)->key;
    const Fingerprint to = make.Path(new_file)->key;
    if (from != to) vote(from, to, [&] { return PathBridges(old_file, new_file, make); });
  }

  const Term& old_symbol = *parser.Parse(a.symbol).term;
  const Term& new_symbol = *parser.Parse(b.symbol).term;
  for (const Difference& difference : Differences(old_symbol, new_symbol, make)) {
    // A bare identifier's rule would hold in every scope, and presets are tried on their own.
    if (difference.sort == Difference::Sort::kIdentifier ||
        difference.sort == Difference::Sort::kConstraints)
      continue;
    vote(KeyOf(difference.old_part), KeyOf(difference.new_part),
         [&] { return Bridges(difference); });
  }
  if (old_symbol.key != new_symbol.key && !IsTemplateOrLocal(old_symbol)) {
    if (auto rule = WholeSymbolBridge(a.symbol, b.symbol)) specific_.push_back({*std::move(rule)});
  }
}

void Proposer::CountMentions(const Functions& functions, size_t Subject::* count) {
  Parser parser;
  llvm::SmallVector<Subject*, 16> mentioned;
  const auto mention = [&](Fingerprint key) {
    const auto subject = subjects_.find(key);
    if (subject == subjects_.end() || llvm::is_contained(mentioned, &subject->second)) return;
    mentioned.push_back(&subject->second);
    ++(subject->second.*count);
  };
  for (const Function* function : functions) {
    const ProfileName name = ProfileName::Split(function->name);
    parser.Reset(rules_);
    mentioned.clear();
    if (!name.file.empty()) {
      for (const Term* path = parser.factory().Path(name.file); !path->IsLeaf(); path = path->left)
        mention(path->key);
    }
    const Term* symbol = parser.Parse(name.symbol).term;
    if (symbol == nullptr) continue;
    ForEachTerm(*symbol, [&](const Term& term) {
      if (term.MayBeShared() || term.kind == Kind::kBuiltin) mention(term.key);
      if (term.kind != Kind::kScoped) return;
      Levels levels;
      const bool global = Dissect(&term, levels)->kind == Kind::kRoot;
      if (global && !llvm::all_of(levels, [](const Level& level) { return level.IsPlain(); })) {
        mention(BarePath(levels, parser.factory())->key);
      }
    });
  }
}

bool Proposer::IsSound(const Bridge& bridge) const {
  const llvm::StringRef rule = bridge.rule;
  if (rule.starts_with("tag ")) return true;
  if (rule.contains("$_")) return false;  // clang numbers unnamed types by their order in the file.
  const Subject& subject = subjects_.at(bridge.subject);
  const size_t votes = votes_.at(bridge.rule);
  if (2 * votes <= subject.votes) return false;
  return subject.matched * kStragglers <= subject.matched + subject.vanished ||
         (rule.starts_with("type ") && votes >= kVotesForLivingType);
}

std::vector<Proposal> Proposer::General(const std::set<std::string>& rejected) const {
  std::map<std::string_view, Proposal> by_rule;
  for (const Ladder& ladder : ladders_) {
    const auto bridge = llvm::find_if(ladder.bridges, [&](const Bridge& each) {
      return rejected.count(each.rule) == 0 && IsSound(each);
    });
    if (bridge == ladder.bridges.end()) continue;
    by_rule[bridge->rule] = {bridge->rule, bridge->subject, subjects_.at(bridge->subject).vanished};
  }
  std::vector<Proposal> proposals;
  proposals.reserve(by_rule.size());
  for (auto& entry : by_rule) proposals.push_back(std::move(entry.second));
  return proposals;
}

}  // namespace cxxremap
