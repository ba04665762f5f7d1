#include "remap/advise/infer/edit_proposals.h"

#include <map>
#include <set>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/edits/siblings.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

// A scope with more rules than the first gets one of its own. If that leaves more than fit on a
// screen, so does a scope with more than the second.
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
