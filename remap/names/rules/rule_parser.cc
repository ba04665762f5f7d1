#include "remap/names/rules/rule_parser.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LineIterator.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/itanium/tag_classes.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/operands.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rules/words.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using Form = Equation::Form;

constexpr size_t kMaxPatternBytes = 128;

struct Keyword {
  std::string_view word;
  Rule::Kind kind;
  size_t operands;
  std::string_view example;
};

constexpr Keyword kKeywords[] = {
    {"rename", Rule::Kind::kRename, 2, "rename shop::Basket shop::Cart"},
    {"tag", Rule::Kind::kTag, 2, "tag v1 v2"},
    {"path", Rule::Kind::kPath, 2, "path src/old/ lib/new/"},
    {"use", Rule::Kind::kUse, 1, "use libstdc++-to-libc++"},
    {"name", Rule::Kind::kName, 2, "name N4shop6BasketE N4shop4CartE"},
    {"type", Rule::Kind::kType, 2, "type m y"},
    {"encoding", Rule::Kind::kEncoding, 2, "encoding 4oldfi 4newfl"},
    {"ignore", Rule::Kind::kIgnore, 1, "ignore constraints"},
    {"signature", Rule::Kind::kSignature, 1, "signature shop::Cart::add"},
    {"template", Rule::Kind::kTemplate, 2, "template Table<K> Table<K,_>"},
    {"renumber", Rule::Kind::kRenumber, 2, "renumber main::$_ 0:1 1:2"},
    {"module", Rule::Kind::kModule, 2, "module - shop.core"},
};

absl::Status Error(const std::string& cause) { return absl::InvalidArgumentError(cause); }

std::string Suggestion(std::string_view keyword, std::string_view a, std::string_view b) {
  return "`" + std::string(keyword) + " " + QuoteIfNeeded(a) + " " + QuoteIfNeeded(b) + "`";
}

// What an operand that did not parse was probably meant to be.
std::string AdviceOnMangled(const Rule& rule, const Keyword& keyword, Form form, Parser& parser) {
  const auto corrected = [&](llvm::StringRef side) -> std::optional<std::string> {
    if (parser.Parse(side, GrammarOf(form)).term != nullptr) return side.str();
    if (side.consume_front("_Z")) {
      if (parser.Parse(side, GrammarOf(form)).term != nullptr) return side.str();
      return std::nullopt;
    }
    if (form == Form::kType && MangleBuiltinType(side)) return MangleBuiltinType(side);
    // "N4shop6Basket" is a valid identifier, but more likely a mangling that lacks its end.
    if (side.size() > 1 && side[0] == 'N' && llvm::isDigit(side[1])) return std::nullopt;
    const auto mangled = MangleCxxName(side);
    return mangled.ok() ? std::optional(mangled->front()) : std::nullopt;
  };
  const std::optional<std::string> a = corrected(rule.old_side);
  const std::optional<std::string> b = corrected(rule.new_side);
  if (!a || !b) return "; an example is `" + std::string(keyword.example) + "`";
  const auto is_cxx = [](llvm::StringRef side) {
    return !side.starts_with("_Z") && !MangleBuiltinType(side) && MangleCxxName(side).ok();
  };
  const bool renames = is_cxx(rule.old_side) && is_cxx(rule.new_side);
  return "; write " + (renames ? Suggestion("rename", rule.old_side, rule.new_side) + " or " : "") +
         Suggestion(keyword.word, *a, *b);
}

absl::Status CheckMangled(Rule& rule, const Keyword& keyword, Form form, Parser& parser) {
  for (const std::string& side : {rule.old_side, rule.new_side}) {
    const Parsed::Status status = parser.Parse(side, GrammarOf(form)).status;
    if (status == Parsed::Status::kTooComplex) return Error(Quoted(side) + " is too complex");
    if (status == Parsed::Status::kUnparseable) {
      return Error(Quoted(side) + " is not a mangled <" + std::string(keyword.word) + ">" +
                   AdviceOnMangled(rule, keyword, form, parser));
    }
  }
  rule.equations.push_back({form, rule.old_side, rule.new_side});
  return absl::OkStatus();
}

// The C++ spelling of an operand that is evidently mangled.
std::optional<std::string> SpellingIfMangled(llvm::StringRef side, Parser& parser) {
  if (side.find_first_of("0123456789") == llvm::StringRef::npos) return std::nullopt;
  const bool symbol = side.starts_with("_Z");
  if (!symbol && !llvm::isDigit(side[0]) && side[0] != 'N' && !side.starts_with("St"))
    return std::nullopt;
  const Term* term = parser.Parse(side, symbol ? Grammar::kSymbol : Grammar::kName).term;
  const Term* subject = term != nullptr ? SubjectOf(*term) : nullptr;
  return subject != nullptr ? QualifiedName(*subject) : std::nullopt;
}

absl::Status CheckRename(Rule& rule, Parser& parser) {
  const std::optional<std::string> a = SpellingIfMangled(rule.old_side, parser);
  const std::optional<std::string> b = SpellingIfMangled(rule.new_side, parser);
  if (a || b) {
    return Error(Quoted(a ? rule.old_side : rule.new_side) +
                 " is mangled, but `rename` takes C++ names; write " +
                 Suggestion("rename", a.value_or(rule.old_side), b.value_or(rule.new_side)));
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> olds, MangleCxxName(rule.old_side));
  ASSIGN_OR_RETURN(const std::vector<std::string> news, MangleCxxName(rule.new_side));
  // Pairing every arity with one name would make unary and binary minus the same.
  for (size_t i = 0; i < std::min(olds.size(), news.size()); ++i) {
    rule.equations.push_back({Form::kQualifiedName, olds[i], news[i]});
  }
  if (olds.size() == news.size()) return absl::OkStatus();
  return Error("an operator with two arities needs `name` here, as in " +
               Suggestion("name", olds.back(), news.back()));
}

absl::Status CheckTag(Rule& rule, const std::vector<std::string_view>& words, Parser& parser) {
  for (const llvm::StringRef side : {words[1], words[2]}) {
    if (side.starts_with("[abi:")) {
      return Error(Quoted(side) + " is how a tag is printed; write " +
                   Quoted(side.drop_front(5).rtrim(']')));
    }
    if (!TagPattern::HasWildcard(side)) continue;
    if (side.size() > kMaxPatternBytes)
      return Error("the pattern " + Quoted(side) + " is too long");
    if (!TagPattern::Parse(side)) return Error("no closing ']' in " + Quoted(side));
  }
  for (size_t i = 4; i < words.size(); ++i) {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, MangleCxxName(words[i]));
    for (const std::string& name : names) {
      const Term* term = parser.Parse(name, Grammar::kName).term;
      if (term == nullptr || term->left->kind != Kind::kRoot) {
        return Error(Quoted(words[i]) + " is not at the global scope, as names after `in` must be");
      }
      rule.scopes.emplace_back(term->right->text());
    }
  }
  return absl::OkStatus();
}

void AddPathEquations(Rule& rule) {
  const std::string& from = rule.old_side;
  const std::string& to = rule.new_side;
  rule.equations.push_back({Form::kPath, from, to});
  const std::string a(BaseName(from));
  const std::string b(BaseName(to));
  if (a.empty() || b.empty()) return;
  rule.equations.push_back({Form::kFileName, a, b});
  rule.equations.push_back({Form::kFileName, FileInitializerName(a), FileInitializerName(b)});
}

absl::Status CheckOperandCount(const std::vector<std::string_view>& words, const Keyword& keyword) {
  const bool scoped = keyword.kind == Rule::Kind::kTag && words.size() > 4 && words[3] == "in";
  const bool listed = keyword.kind == Rule::Kind::kRenumber && words.size() > 3;
  const bool none_empty = std::find(words.begin(), words.end(), "") == words.end();
  if (!none_empty) return Error("an empty operand");
  if (scoped || listed || words.size() == keyword.operands + 1) return absl::OkStatus();
  return Error(
      Quoted(llvm::join(words, " ")) + " needs " +
      (keyword.operands == 1 ? "one operand" : "two operands") + ", as in `" +
      std::string(keyword.example) + "`" +
      (words.size() > keyword.operands ? "; one that has blanks goes in double quotes" : ""));
}

absl::Status CheckOperands(Rule& rule, const Keyword& keyword,
                           const std::vector<std::string_view>& words, Parser& parser) {
  switch (rule.kind) {
    case Rule::Kind::kName:
      return CheckMangled(rule, keyword, Form::kName, parser);
    case Rule::Kind::kType:
      return CheckMangled(rule, keyword, Form::kType, parser);
    case Rule::Kind::kEncoding:
      return CheckMangled(rule, keyword, Form::kEncoding, parser);
    case Rule::Kind::kRename:
      return ParseRenameOfSiblings(rule) ? absl::OkStatus() : CheckRename(rule, parser);
    case Rule::Kind::kSignature:
      return ParseSignature(rule);
    case Rule::Kind::kTemplate:
      return ParseTemplate(rule);
    case Rule::Kind::kRenumber:
      return ParseRenumber(rule, llvm::ArrayRef(words).drop_front(2));
    case Rule::Kind::kModule:
      return ParseModule(rule);
    case Rule::Kind::kTag:
      return CheckTag(rule, words, parser);
    case Rule::Kind::kPath:
      AddPathEquations(rule);
      break;
    case Rule::Kind::kUse:
      if (FindPreset(words[1]) == nullptr) return Unknown("preset", words[1], PresetNames());
      break;
    case Rule::Kind::kIgnore:
    case Rule::Kind::kIgnoreRustHashes:
    case Rule::Kind::kIgnoreFiles:
      if (words[1] == "rust-hashes") {
        rule.kind = Rule::Kind::kIgnoreRustHashes;
      } else if (words[1] == "files") {
        rule.kind = Rule::Kind::kIgnoreFiles;
      } else if (words[1] != "constraints") {
        return Unknown("thing to ignore", words[1], {"constraints", "files", "rust-hashes"});
      }
      break;
  }
  return absl::OkStatus();
}

const Keyword* FindKeyword(std::string_view word) {
  const Keyword* keyword =
      llvm::find_if(kKeywords, [&](const Keyword& each) { return each.word == word; });
  return keyword != std::end(kKeywords) ? keyword : nullptr;
}

}  // namespace

bool IsKeyword(std::string_view word) { return FindKeyword(word) != nullptr; }

absl::StatusOr<Rule> ParseRule(const std::vector<std::string_view>& words, Parser& parser) {
  const Keyword* keyword = FindKeyword(words[0]);
  if (keyword == nullptr) {
    std::vector<std::string_view> choices;
    for (const Keyword& choice : kKeywords) choices.push_back(choice.word);
    return Unknown("keyword", words[0], choices);
  }
  RETURN_IF_ERROR(CheckOperandCount(words, *keyword));

  Rule rule;
  rule.kind = keyword->kind;
  rule.old_side = words[1];
  if (keyword->operands == 2) rule.new_side = words[2];
  for (const std::string_view word : words) {
    rule.text.append(rule.text.empty() ? "" : " ").append(QuoteIfNeeded(word));
  }
  parser.Reset();
  RETURN_IF_ERROR(CheckOperands(rule, *keyword, words, parser));
  return rule;
}

bool IsPairFile(std::string_view text) {
  bool has_pair = false;
  for (llvm::line_iterator line({text, ""}); !line.is_at_end(); ++line) {
    const auto words = SplitWords(*line);
    if (words.ok() && words->empty()) continue;
    if (!words.ok() || words->size() != 2) return false;
    // These are mistakes in a rule, which must not pass for the names of C functions.
    const std::string_view second = words->back();
    if (FindPreset(second) != nullptr || second == "constraints") return false;
    if (words->front().find("::") != second.npos || second.find("::") != second.npos) return false;
    has_pair |= !IsKeyword(words->front());
  }
  return has_pair;
}

std::string EncodingOf(std::string_view symbol) {
  if (IsMangled(symbol)) return std::string(symbol.substr(2));
  return std::to_string(symbol.size()).append(symbol);
}

absl::StatusOr<Rule> ParsePair(std::string_view old_name, std::string_view new_name,
                               Parser& parser) {
  const ProfileName a = ProfileName::Split(old_name);
  const ProfileName b = ProfileName::Split(new_name);
  Rule rule;
  rule.kind = Rule::Kind::kRename;
  rule.old_side = a.symbol;
  rule.new_side = b.symbol;
  rule.text = QuoteIfNeeded(old_name) + " " + QuoteIfNeeded(new_name);
  for (const std::string_view symbol : {a.symbol, b.symbol}) {
    parser.Reset();
    if (parser.Parse(EncodingOf(symbol), Grammar::kEncoding).term == nullptr) {
      return absl::InvalidArgumentError(Quoted(symbol) + " is not a valid symbol");
    }
  }
  rule.equations.push_back({Equation::Form::kEncoding, EncodingOf(a.symbol), EncodingOf(b.symbol)});
  return rule;
}

}  // namespace cxxremap
