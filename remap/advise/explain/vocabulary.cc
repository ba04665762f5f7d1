#include "remap/advise/explain/vocabulary.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/index/identifier_filter.h"
#include "remap/names/itanium/for_each_term.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"
#include "remap/names/rules/cxx_name.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

using Sort = Operand::Sort;

constexpr size_t kUnmatchedRead = 8192;

// For more operands than this, parsing every name is quicker than searching it for each.
constexpr size_t kMostSearches = 16;

// The shortest choice that is `word` with more in front, as when a scope or a folder was left out.
std::optional<std::string_view> Completion(const std::string& word,
                                           const std::vector<std::string_view>& choices) {
  std::optional<std::string_view> shortest;
  for (llvm::StringRef choice : choices) {
    const std::string_view whole = choice;
    if (!choice.consume_back(word) || !(choice.ends_with("::") || choice.ends_with("/"))) continue;
    if (!shortest || whole.size() < shortest->size()) shortest = whole;
  }
  return shortest;
}

// The key of a name without its tags, linkage and arguments, or nothing if it is not global.
std::optional<Fingerprint> PathKey(const Term& name) {
  Levels levels;
  const Term* root = Dissect(&name, levels);
  if (root->kind != Kind::kRoot) return std::nullopt;
  Fingerprint key = root->key;
  for (const Level& level : levels) key = Mix(Kind::kScoped, key, level.bare()->key);
  return key;
}

Fingerprint KeyOfPath(const std::string& path) { return {std::hash<std::string>()(path), 0}; }

}  // namespace

Operand Operand::Of(const Rule& rule, bool old_side) {
  Operand operand;
  operand.spelled = operand.text = old_side ? rule.old_side : rule.new_side;
  if (rule.kind == Rule::Kind::kTag) {
    operand.sort = Sort::kTag;
    operand.pieces = {operand.text.substr(0, operand.text.find_first_of("*?["))};
  } else if (rule.kind == Rule::Kind::kPath) {
    operand.sort = Sort::kPath;
    operand.spelled = NormalPath(operand.text);
  } else {
    Parser parser;
    const EquationTerms terms = TermsOf(rule.equations[0], parser);
    const Term& term = *(old_side ? terms.old_side : terms.new_side);
    (rule.kind == Rule::Kind::kRename ? operand.path_key : operand.key) = term.key;
    const std::vector<std::string_view> identifiers = IdentifiersOf(term);
    operand.pieces.assign(identifiers.rbegin(), identifiers.rend());  // The innermost is rarest.
    if (term.kind == Kind::kIdentifier) {
      operand.sort = Sort::kIdentifier;
      operand.spelled = term.text();
    } else if (PathKey(term) == term.key) {
      operand.sort = Sort::kQualifiedName;
      operand.spelled = QualifiedName(term).value_or("");
    }
  }
  return operand;
}

Vocabulary::Vocabulary(std::vector<Operand> wanted) : sought_(std::move(wanted)) {
  for (const Operand& operand : sought_) {
    missing_.insert(operand.key);
    wanted_[static_cast<size_t>(operand.sort)] = true;
  }
  llvm::erase_if(sought_, [](const Operand& operand) { return operand.sort == Sort::kPath; });
}

void Vocabulary::Add(const std::vector<std::string_view>& names,
                     absl::FunctionRef<bool(size_t)> is_unmatched) {
  for (size_t i = 0; i < names.size() && Wants(Sort::kPath); ++i) {
    const std::string_view file = ProfileName::Split(names[i]).file;
    if (!file.empty()) AddFile(file);
  }
  if (sought_.empty()) return;

  Parser parser;
  std::vector<std::string_view> unmatched;
  for (size_t i = 0; i < names.size(); ++i) {
    if (is_unmatched(i)) unmatched.push_back(names[i]);
  }
  if (names.size() <= kUnmatchedRead) unmatched = names;
  for (size_t i = 0; i < unmatched.size(); i += unmatched.size() / kUnmatchedRead + 1) {
    AddName(unmatched[i], parser);
  }

  const auto drop_found = [this] {
    llvm::erase_if(sought_, [this](const Operand& operand) { return Has(operand); });
  };
  drop_found();
  for (const std::string_view name : names) {
    if (!MayHaveMissing(name)) continue;
    AddName(name, parser);
    if (sought_.size() <= kMostSearches) drop_found();
  }
}

bool Vocabulary::MayHaveMissing(std::string_view name) const {
  const auto has = [&](const std::string& piece) {
    return name.find(piece) != std::string_view::npos;
  };
  return sought_.size() > kMostSearches || llvm::any_of(sought_, [&](const Operand& operand) {
           return llvm::all_of(operand.pieces, has);
         });
}

void Vocabulary::AddName(std::string_view name, Parser& parser) {
  parser.Reset();
  const Term* symbol = parser.Parse(ProfileName::Split(name).symbol).term;
  if (symbol != nullptr) ForEachTerm(*symbol, [this](const Term& term) { AddTerm(term); });
}

void Vocabulary::AddFile(std::string_view file) {
  for (std::string path = NormalPath(file.substr(0, kMaxPathBytes));;
       path.resize(path.rfind('/'))) {
    const Fingerprint key = KeyOfPath(path);
    if (!seen_.insert(key).second) return;
    AddWord(Sort::kPath, {key, path});
    if (path.find('/') == std::string::npos) return;
  }
}

void Vocabulary::AddTerm(const Term& term) {
  missing_.erase(term.key);
  if (term.kind == Kind::kTag || term.kind == Kind::kIdentifier) {
    const Sort sort = term.kind == Kind::kTag ? Sort::kTag : Sort::kIdentifier;
    if (Wants(sort) && seen_.insert(term.key).second)
      AddWord(sort, {term.key, std::string(term.text())});
  } else if (term.kind == Kind::kScoped && Wants(Sort::kQualifiedName)) {
    const std::optional<Fingerprint> key = PathKey(term);
    if (!key || !seen_.insert(*key).second) return;
    if (auto name = QualifiedName(term)) AddWord(Sort::kQualifiedName, {*key, *std::move(name)});
  }
}

bool Vocabulary::Has(const Operand& operand) const {
  if (operand.key != kNoFingerprint) return !missing_.contains(operand.key);
  if (operand.path_key != kNoFingerprint) return seen_.contains(operand.path_key);
  const std::vector<Word>& words = WordsOf(operand.sort);
  if (operand.sort != Sort::kTag) {
    return operand.spelled.empty() || seen_.contains(KeyOfPath(operand.spelled));
  }
  const TagPattern pattern = TagPattern::Parse(operand.text).value_or(TagPattern());
  return operand.text == kNoTag ||
         llvm::any_of(words, [&](const Word& tag) { return pattern.Matches(tag.text); });
}

std::optional<std::string> Vocabulary::Near(const Operand& operand, const Vocabulary& other) const {
  std::vector<std::string_view> all;
  std::vector<std::string_view> changed;
  for (const Word& word : WordsOf(operand.sort)) {
    if (word.text == operand.spelled) return std::nullopt;
    all.push_back(word.text);
    if (!other.seen_.contains(word.key)) changed.push_back(word.text);
  }
  std::optional<std::string_view> near;
  for (const auto* choices : {&changed, &all}) {
    if (!near) near = Completion(operand.spelled, *choices);
    if (!near) near = Nearest(operand.spelled, *choices);
  }
  if (!near) return std::nullopt;
  if (operand.sort == Sort::kPath && BaseName(operand.text).empty())
    return std::string(*near) + "/";
  if (operand.key == kNoFingerprint) return std::string(*near);
  const auto mangled = MangleCxxName(*near);
  return mangled.ok() ? std::optional(mangled->front()) : std::nullopt;
}

}  // namespace cxxremap
