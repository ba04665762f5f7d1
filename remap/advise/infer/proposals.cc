#include "remap/advise/infer/proposals.h"

#include <map>
#include <set>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/edits/siblings.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rules/words.h"
#include "remap/names/rust/rust_name.h"

namespace cxxremap {
namespace {

// A name that a rule would rename counts as gone from the new build if at most one in this many of
// the symbols that mention it still match.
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

// What hints at a preset, such as `std::__1`, is in many names if it is in any. So it is enough to
// look at this many, evenly spread.
constexpr size_t kMaxInspected = 8192;

struct Marks {
  bool libcxx = false;
  bool rust = false;
  bool cxx11_abi = false;
  bool constraints = false;
  bool friends_in_namespaces = false;
};

bool IsLibcxxNamespace(llvm::StringRef name) {
  const llvm::StringRef preset = FindPreset("libc++-versions")->text;
  return preset.contains(" St" + std::to_string(name.size()) + name.str() + " ");
}

Marks MarksOn(const Functions& functions) {
  Marks marks;
  Parser parser;
  const Term* std = parser.factory().stock().std;
  for (size_t i = 0; i < functions.size(); i += functions.size() / kMaxInspected + 1) {
    marks.rust |= RustName::Parse(functions[i]->name).has_value();
    parser.Reset();
    const Term* symbol = parser.Parse(ProfileName::Split(functions[i]->name).symbol).term;
    if (symbol == nullptr) continue;
    ForEachTerm(*symbol, [&](const Term& term) {
      marks.constraints |= term.IsWrapper() && term.kind >= Kind::kDeclared;
      marks.cxx11_abi |= term.kind == Kind::kTag && term.text() == "cxx11";
      marks.friends_in_namespaces |= term.kind == Kind::kScoped &&
                                     HasWrapper(term.right, Kind::kDeclared) &&
                                     OutsideTemplates(term.left) == term.left;
      if (term.kind != Kind::kScoped || term.left->key != std->key || !term.right->IsLeaf()) return;
      marks.libcxx |= IsLibcxxNamespace(term.right->text());
      marks.cxx11_abi |= term.right->text() == "__cxx11";
    });
  }
  return marks;
}

// A scope with more than 3 `signature` rules gets one rule for the whole scope. If the rules still
// do not fit on a screen, so does a scope with more than 1.
constexpr size_t kMaxRulesInScope[] = {3, 1};
constexpr size_t kRulesOnScreen = 8;

using Names = std::set<std::string, std::less<>>;

void Group(Names& names, size_t max_in_scope) {
  // An inner scope sorts after those around it.
  std::set<std::string, std::greater<>> scopes;
  for (llvm::StringRef name : names) {
    if (IsReservedName(name)) continue;
    while (name.contains("::")) scopes.emplace(name = name.rsplit("::").first);
  }
  for (const std::string& scope : scopes) {
    const auto begin = names.lower_bound(scope + "::");
    const auto end = names.lower_bound(scope + ":;");
    const bool has_rule = names.count(scope) > 0;
    if (!has_rule && static_cast<size_t>(std::distance(begin, end)) <= max_in_scope) continue;
    names.erase(begin, end);
    names.insert(scope);
  }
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

std::vector<Proposal> LikelyPresets(const Functions& vanished, const Functions& appeared) {
  const Marks before = MarksOn(vanished);
  const Marks after = MarksOn(appeared);
  std::vector<Proposal> presets;
  if (before.libcxx != after.libcxx) {
    presets.push_back({Rule::Kind::kUse, "use libstdc++-to-libc++"});
  } else if (before.libcxx) {
    presets.push_back({Rule::Kind::kUse, "use libc++-versions"});
  } else if (before.cxx11_abi != after.cxx11_abi) {
    presets.push_back({Rule::Kind::kUse, "use libstdc++-cxx11-abi"});
  }
  if (before.constraints != after.constraints ||
      before.friends_in_namespaces != after.friends_in_namespaces) {
    presets.push_back({Rule::Kind::kUse, "use clang-18-mangling"});
  }
  if (before.rust && after.rust) presets.push_back({Rule::Kind::kUse, "use rust"});
  return presets;
}

std::vector<Proposal> SignatureProposals(const std::vector<FunctionPair>& namesakes,
                                         const Equivalences& rules) {
  std::map<std::string, Proposal> by_rule;
  Parser parser;
  for (const FunctionPair& pair : namesakes) {
    parser.Reset(rules);
    const Term* before = parser.Parse(ProfileName::Split(pair.old_function->name).symbol).term;
    const Term* after = parser.Parse(ProfileName::Split(pair.new_function->name).symbol).term;
    if (before == nullptr || after == nullptr || before->key == after->key) continue;
    if (const auto suggestion = SignatureSuggestion(*before, *after, parser.factory())) {
      by_rule[suggestion->rule] = {suggestion->kind, suggestion->rule, suggestion->subject};
    }
  }
  const auto proposals = llvm::make_second_range(by_rule);
  return {proposals.begin(), proposals.end()};
}

std::vector<std::string> GroupedByScope(const std::vector<Proposal>& signatures) {
  Names names;
  for (const Proposal& proposal : signatures) names.emplace(SplitWords(proposal.rule)->back());
  for (const size_t max_in_scope : kMaxRulesInScope) {
    Group(names, max_in_scope);
    if (names.size() <= kRulesOnScreen) break;
  }
  std::vector<std::string> rules;
  rules.reserve(names.size());
  for (const std::string& name : names) rules.push_back("signature " + QuoteIfNeeded(name));
  return rules;
}

std::vector<Proposal> RenumberProposals(const Build& old_build, const Build& new_build,
                                        const RuleSet& rules) {
  const Functions olds = AllOf(old_build);
  const Functions news = AllOf(new_build);
  const BodyHashes hashes = HashesOf(olds, news);
  if (!hashes.known() || !old_build.lists_all()) return {};
  // The specialisations of a template share a rule, so they must agree.
  std::map<std::string, std::map<uint32_t, std::set<uint32_t>>> new_numbers;
  for (const ChangedSiblings& siblings :
       FindChangedSiblings(rules, Renumberer(rules, Direction::kOldToNew), NamesOf(olds),
                           NamesOf(news), hashes, Reordered::kIncluded)) {
    for (const auto& [number, sibling] : siblings.by_old_number) {
      std::set<uint32_t>& options = new_numbers[siblings.name][number];
      if (sibling.new_number) options.insert(*sibling.new_number);
    }
  }
  std::vector<Proposal> proposals;
  for (const auto& [name, numbers] : new_numbers) {
    std::multiset<uint32_t> taken;
    for (const auto& [number, options] : numbers) taken.insert(options.begin(), options.end());
    std::string moves;
    bool agree = true;
    for (const auto& [number, options] : numbers) {
      agree &= options.size() <= 1 && taken.count(number) <= 1;
      if (options.empty() && taken.count(number) > 0) moves += " " + std::to_string(number) + ":-";
      if (options.empty() || options.count(number) > 0) continue;
      agree &= taken.count(*options.begin()) == 1;
      moves += " " + std::to_string(number) + ":" + std::to_string(*options.begin());
    }
    if (!agree || moves.empty()) continue;
    proposals.push_back({Rule::Kind::kRenumber, "renumber " + QuoteIfNeeded(name) + moves});
  }
  return proposals;
}

}  // namespace cxxremap
