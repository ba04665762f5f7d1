#include "remap/names/rules/pair_file.h"

#include "absl/status/status.h"
#include "llvm/Support/LineIterator.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/presets.h"
#include "remap/names/rules/rule_parser.h"
#include "remap/names/rules/words.h"

namespace cxxremap {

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
