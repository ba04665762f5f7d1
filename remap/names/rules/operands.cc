#include "remap/names/rules/operands.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/rules/words.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

bool IsIdentifierCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

bool IsOperator(llvm::StringRef part) {
  return part.consume_front("operator") && !part.empty() && !IsIdentifierCharacter(part[0]);
}

// Why `part` is no identifier, or nothing.
std::string_view FaultIn(llvm::StringRef part) {
  if (part.empty()) return "has an empty part";
  if (part.contains("[abi:")) return "has an ABI tag; leave it out, and use `tag` if it changed";
  if (part.contains('<')) {
    return "has template arguments; leave them out, or use `type` for one specialisation";
  }
  if (part.contains('('))
    return "has parameters; leave them out, or use `encoding` for one overload";
  if (part[0] == '~') return "is a destructor, which follows its class; rename that";
  if (part.contains('/') || part.contains('.')) return "is not a C++ name; for a file, use `path`";
  if (llvm::isDigit(part[0]) || !llvm::all_of(part, IsIdentifierCharacter)) {
    return "is not a C++ name such as shop::Cart";
  }
  return "";
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MangleCxxName(std::string_view name) {
  const auto error = [&](std::string_view fault) {
    return absl::InvalidArgumentError((Quoted(name) + " ").append(fault));
  };
  llvm::StringRef rest = name;
  rest.consume_front("::");
  llvm::SmallVector<llvm::StringRef> parts;
  rest.split(parts, "::");
  if (parts.size() > kMaxScopes || name.size() > kMaxSymbolBytes / 2) return error("is too long");

  std::string scope;
  std::vector<std::string> last;
  for (llvm::StringRef& part : parts) {
    if (!last.empty()) scope += last[0];
    part = part.trim();
    if (part == "(anonymous namespace)" || part == "{anonymous}") {
      last = {"12_GLOBAL__N_1"};
    } else if (IsOperator(part) && &part == &parts.back()) {
      last = Parser::OperatorCodes(part);
      if (last.empty()) return error("has an operator that `rename` cannot spell; use `name`");
    } else if (const std::string_view fault = FaultIn(part); fault.empty()) {
      last = {std::to_string(part.size()) + part.str()};
    } else {
      return error(fault);
    }
  }
  if (!scope.empty()) {
    for (std::string& mangled : last) mangled.insert(0, "N" + scope).push_back('E');
  }
  return last;
}

std::optional<std::string> MangleBuiltinType(std::string_view spelling) {
  for (const Term* builtin : Equivalences::None().stock().builtins) {
    if (builtin != nullptr && CxxSpelling(*builtin) == spelling)
      return std::string(builtin->text());
  }
  return std::nullopt;
}

namespace {

using Words = llvm::SmallVector<llvm::StringRef>;

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kMaxArguments = 256;

absl::Status Error(std::string_view operand, std::string_view cause) {
  return absl::InvalidArgumentError((Quoted(operand) + " ").append(cause));
}

// "Table<K, V>" as its mangled name and its arguments.
absl::StatusOr<std::pair<std::string, Words>> SplitTemplate(llvm::StringRef operand) {
  auto [name, rest] = operand.split('<');
  ASSIGN_OR_RETURN(const std::vector<std::string> mangled, MangleCxxName(name));
  Words arguments;
  if (name.size() < operand.size() && !rest.consume_back(">")) {
    return Error(operand, "does not end in '>'; an operand that has blanks goes in double quotes");
  }
  if (rest.contains('<')) return Error(operand, "has a template as an argument; write _ for that");
  if (!rest.trim().empty()) rest.split(arguments, ',');
  if (arguments.size() > kMaxArguments) return Error(operand, "has too many arguments");
  for (llvm::StringRef& argument : arguments) argument = argument.trim();
  return std::pair(mangled.front(), std::move(arguments));
}

absl::StatusOr<std::vector<Rule::Argument>> ArgumentsOf(const Words& own, const Words& other) {
  std::vector<Rule::Argument> arguments;
  for (const llvm::StringRef text : own) {
    const std::optional<std::string> value = MangleArgument(text);
    if (!value) return Error(text, "is no parameter's name, plain type, number or _");
    const bool kept = text != "_" && llvm::is_contained(other, text);
    const bool is_identifier = llvm::isDigit(value->front());
    arguments.push_back({text == "_" || (kept && is_identifier) ? "" : *value, kept});
  }
  return arguments;
}

// The arguments that both sides have, with a blank for each of the others if `in_place`.
Words Common(const Words& own, const Words& other, bool in_place) {
  Words common;
  for (const llvm::StringRef text : own) {
    const bool kept = text != "_" && llvm::is_contained(other, text);
    if (kept || in_place) common.push_back(kept ? text : "");
  }
  return common;
}

absl::StatusOr<std::string> MangleModule(llvm::StringRef name) {
  std::string mangled;
  if (name == "-") return mangled;
  if (name.contains(':')) return Error(name, "is a partition, which no symbol shows; leave it out");
  for (const llvm::StringRef part : llvm::split(name, '.')) {
    const auto identifier = MangleCxxName(part);
    if (!identifier.ok() || !llvm::isDigit(identifier->front()[0]) || name.size() > kMaxPathBytes) {
      return Error(name, "is not the name of a module, such as geo.shapes, or - for none");
    }
    mangled += "W" + identifier->front();
  }
  return mangled;
}

std::optional<uint32_t> ParseNumber(llvm::StringRef text) {
  uint32_t number = 0;
  if (text.getAsInteger(10, number) || number >= Rule::kRemoved) return std::nullopt;
  return number;
}

// "f::$_3" as "f::$_" and 3, and "f::{lambda(int)#3}" as "f::{lambda(int)}" and 3.
std::pair<std::string, std::optional<uint32_t>> SplitNumber(llvm::StringRef name) {
  const bool braces = name.consume_back("}");
  llvm::StringRef stem = name.rtrim(kDigits);
  const std::optional<uint32_t> number = ParseNumber(name.drop_front(stem.size()));
  if (!stem.ends_with("$_") && (!stem.consume_back("#") || number == 0U)) return {};
  return {stem.str() + (braces ? "}" : ""), number};
}

}  // namespace

std::optional<std::string> MangleArgument(std::string_view spelling) {
  if (spelling == "true" || spelling == "false") return spelling == "true" ? "Lb1E" : "Lb0E";
  if (std::optional<std::string> builtin = MangleBuiltinType(spelling)) return builtin;
  llvm::StringRef number = spelling;
  const char* sign = number.consume_front("-") ? "n" : "";
  const llvm::StringRef digits = number.take_while(llvm::isDigit);
  constexpr std::pair<std::string_view, char> kSuffixes[] = {
      {"", 'i'}, {"u", 'j'}, {"l", 'l'}, {"ul", 'm'}, {"ll", 'x'}, {"ull", 'y'}};
  for (const auto& [suffix, type] : kSuffixes) {
    if (digits.empty() || !number.drop_front(digits.size()).equals_insensitive(suffix)) continue;
    return std::string{'L', type} + sign + digits.str() + "E";
  }
  const auto name = MangleCxxName(spelling);
  if (!name.ok() || spelling.find("operator") != spelling.npos) return std::nullopt;
  return name->front();
}

absl::Status ParseSignature(Rule& rule) {
  if (rule.old_side == "::") return absl::OkStatus();
  if (llvm::StringRef(rule.old_side).ends_with(")") && !MangleCxxName(rule.old_side).ok()) {
    return Error(rule.old_side, "has parameters; leave them out, since it covers all overloads");
  }
  ASSIGN_OR_RETURN(rule.subjects, MangleCxxName(rule.old_side));
  return absl::OkStatus();
}

absl::Status ParseTemplate(Rule& rule) {
  ASSIGN_OR_RETURN(const auto before, SplitTemplate(rule.old_side));
  ASSIGN_OR_RETURN(const auto after, SplitTemplate(rule.new_side));
  const Words& olds = before.second;
  const Words& news = after.second;
  ASSIGN_OR_RETURN(rule.old_arguments, ArgumentsOf(olds, news));
  ASSIGN_OR_RETURN(rule.new_arguments, ArgumentsOf(news, olds));
  // With as many arguments on both sides, nothing would say which order a name has them in.
  const bool in_place = olds.size() == news.size();
  if (Common(olds, news, in_place) != Common(news, olds, in_place)) {
    return Error(rule.new_side, "has its arguments in another order; use `signature` for that");
  }
  if (in_place && Common(olds, news, false).size() == olds.size()) {
    return Error(rule.new_side, "has the same arguments as before; write _ for one that changed");
  }
  rule.subjects = {before.first, after.first};
  if (before.first != after.first) {
    rule.equations.push_back({Equation::Form::kQualifiedName, before.first, after.first});
  }
  return absl::OkStatus();
}

absl::Status ParseModule(Rule& rule) {
  for (const std::string& side : {rule.old_side, rule.new_side}) {
    ASSIGN_OR_RETURN(rule.subjects.emplace_back(), MangleModule(side));
  }
  return absl::OkStatus();
}

absl::Status ParseRenumber(Rule& rule, llvm::ArrayRef<std::string_view> moves) {
  if (const auto [stem, number] = SplitNumber(rule.old_side); number) {
    return Error(rule.old_side, "has a number; write " + Quoted(stem));
  }
  const uint32_t first = llvm::StringRef(rule.old_side).ends_with("$_") ? 0 : 1;
  for (const llvm::StringRef move : moves) {
    const auto [from, to] = move.split(':');
    const std::optional<uint32_t> a = ParseNumber(from);
    const std::optional<uint32_t> b = to == "-" ? Rule::kRemoved : ParseNumber(to);
    if (!a || !b) return Error(move, "is not OLD:NEW, as in 1:2, or 1:- for one that was removed");
    if (*a < first || *b < first) return Error(move, "has a 0, but only `$_` counts from there");
    rule.numbers.emplace_back(*a, *b);
  }
  rule.new_side.clear();
  return absl::OkStatus();
}

bool ParseRenameOfSiblings(Rule& rule) {
  const auto [old_stem, from] = SplitNumber(rule.old_side);
  const auto [new_stem, to] = SplitNumber(rule.new_side);
  if (!from || !to || old_stem != new_stem) return false;
  rule.kind = Rule::Kind::kRenumber;
  rule.old_side = old_stem;
  rule.new_side.clear();
  rule.numbers.emplace_back(*from, *to);
  return true;
}

}  // namespace cxxremap
