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
constexpr size_t kOneLeftIn = 5;

// A type that lives on, such as `unsigned long`, needs this many pairs before it gets a rule.
constexpr size_t kVotesForLivingType = 8;

bool IsTemplateOrLocal(const Term& symbol) {
  const Term* subject = SubjectOf(symbol);
  Levels levels;
  if (subject == nullptr || Dissect(subject, levels)->kind != Kind::kRoot) return true;
  return llvm::any_of(levels, [](const Level& level) { return level.templated != nullptr; });
}

// Whether a symbol has a function of this name.
bool IsFunction(const Term& name, const Term& symbol) {
  bool found = false;
  ForEachTerm(symbol, [&](const Term& term) {
    if (term.kind != Kind::kFunction) return;
    found |= (term.left->kind == Kind::kMethod ? term.left->left : term.left)->key == name.key;
  });
  return found;
}

}  // namespace

Proposer::Proposer(const std::vector<FunctionPair>& pairs, const std::vector<FunctionPair>& matched,
                   const Functions& vanished, const Equivalences& rules, std::set<Rule::Kind> kinds)
    : rules_(rules), kinds_(std::move(kinds)) {
  Parser parser;
  for (const FunctionPair& pair : pairs) AddPair(pair, parser);
  for (const Alternatives& alternatives : alternatives_) {
    Fingerprint last = kNoFingerprint;
    for (const Suggestion& suggestion : alternatives.suggestions) {
      votes_[suggestion.rule] += alternatives.votes;
      const bool again = std::exchange(last, suggestion.subject) == suggestion.subject;
      subjects_[suggestion.subject].votes += again ? 0 : alternatives.votes;
    }
  }
  if (subjects_.empty()) return;
  for (const FunctionPair& pair : matched)
    CountMentions(*pair.old_function, &Subject::matched, parser);
  for (const Function* function : vanished) CountMentions(*function, &Subject::vanished, parser);
}

void Proposer::AddPair(const FunctionPair& pair, Parser& parser) {
  const auto vote = [&](Fingerprint a, Fingerprint b, const auto& suggestions) {
    const auto [alternatives, added] = alternatives_of_.try_emplace({a, b}, alternatives_.size());
    if (added) {
      llvm::erase_if(alternatives_.emplace_back(Alternatives{suggestions()}).suggestions,
                     [&](const Suggestion& each) { return kinds_.count(each.kind) == 0; });
    }
    ++alternatives_[alternatives->second].votes;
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
    if (from != to) vote(from, to, [&] { return PathSuggestions(old_file, new_file, make); });
  }

  const Term& old_symbol = *parser.Parse(a.symbol).term;
  const Term& new_symbol = *parser.Parse(b.symbol).term;
  for (const Difference& difference : Differences(old_symbol, new_symbol, make)) {
    // What changed about a function's own template parameters is a matter for `signature`.
    const bool of_arguments = difference.sort == Difference::Sort::kArguments;
    if (of_arguments && (kinds_.count(Rule::Kind::kTemplate) == 0 ||
                         IsFunction(*difference.old_part, old_symbol))) {
      continue;
    }
    vote(KeyOf(difference.old_part), KeyOf(difference.new_part),
         [&] { return SuggestionsFor(difference, make); });
  }
  if (old_symbol.key == new_symbol.key || IsTemplateOrLocal(old_symbol) ||
      SignatureSuggestion(old_symbol, new_symbol, make)) {
    return;
  }
  if (auto rule = EncodingRule(a.symbol, b.symbol)) {
    specific_.push_back({Rule::Kind::kEncoding, *std::move(rule)});
  }
}

void Proposer::CountMentions(const Function& function, size_t Subject::* count, Parser& parser) {
  llvm::SmallVector<Subject*, 16> mentioned;
  const auto mention = [&](Fingerprint key) {
    const auto subject = subjects_.find(key);
    if (subject == subjects_.end() || llvm::is_contained(mentioned, &subject->second)) return;
    mentioned.push_back(&subject->second);
    ++(subject->second.*count);
  };
  const ProfileName name = ProfileName::Split(function.name);
  parser.Reset(rules_);
  if (!name.file.empty()) {
    for (const Term* path = parser.factory().Path(name.file); !path->IsLeaf(); path = path->left)
      mention(path->key);
  }
  const Term* symbol = parser.Parse(name.symbol).term;
  if (symbol == nullptr) return;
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

bool Proposer::IsSound(const Suggestion& suggestion, bool is_last) const {
  if (suggestion.kind == Rule::Kind::kTag || suggestion.kind == Rule::Kind::kModule) return true;
  // clang numbers unnamed types by their order in the file.
  if (llvm::StringRef(suggestion.rule).contains("$_")) return false;
  const Subject& subject = subjects_.at(suggestion.subject);
  const size_t votes = votes_.at(suggestion.rule);
  // A template's new argument is spelled out only if it is always the same.
  if (suggestion.kind == Rule::Kind::kTemplate && !is_last && votes < subject.votes) return false;
  if (2 * votes <= subject.votes) return false;
  return subject.matched * kOneLeftIn <= subject.matched + subject.vanished ||
         (suggestion.kind == Rule::Kind::kType && votes >= kVotesForLivingType);
}

std::vector<Proposal> Proposer::General(const std::set<std::string>& rejected) const {
  std::map<std::string_view, Proposal> by_rule;
  for (const Alternatives& alternatives : alternatives_) {
    const auto suggestion = llvm::find_if(alternatives.suggestions, [&](const Suggestion& each) {
      return rejected.count(each.rule) == 0 &&
             IsSound(each, &each == &alternatives.suggestions.back());
    });
    if (suggestion == alternatives.suggestions.end()) continue;
    by_rule[suggestion->rule] = {suggestion->kind, suggestion->rule, suggestion->subject,
                                 subjects_.at(suggestion->subject).vanished};
  }
  std::vector<Proposal> proposals;
  proposals.reserve(by_rule.size());
  for (auto& entry : by_rule) proposals.push_back(std::move(entry.second));
  return proposals;
}

}  // namespace cxxremap
