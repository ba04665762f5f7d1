#include "remap/names/index/symbol_key.h"

#include <string>
#include <string_view>

#include "cxxremap/key.h"
#include "llvm/Support/MD5.h"
#include "remap/names/index/equivalence_class.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

SymbolKey SymbolKey::Of(std::string_view name, const Equivalences& rules) {
  thread_local Parser parser;
  parser.Reset(rules);
  return Of(name, parser);
}

SymbolKey SymbolKey::Of(std::string_view name, Parser& parser) {
  // A name that parses whole has no file or suffix, so the usual name is never scanned for them.
  if (name.substr(0, 2) == "_Z") {
    if (const Term* term = parser.Parse(name).term) return {term->key, Parsed::Status::kOk, true};
  }
  const ProfileName parts = ProfileName::Split(name);
  const Parsed parsed = parser.Parse(parts.symbol);
  SymbolKey symbol = {parsed.term != nullptr ? parsed.term->key : HashText(parts.symbol),
                      parsed.status, parts.separator == '\0' && parts.suffixes.empty()};
  if (parts.IsFileInitializer())
    symbol.key = parser.factory().Leaf(Kind::kFileName, parts.symbol)->key;
  if (const std::string identity = Suffixes::Parse(parts.suffixes).identity; !identity.empty()) {
    symbol.key = Mix(Kind::kText, symbol.key, HashText(identity));
  }
  return symbol;
}

Key::Key(const Rules& rules, std::string_view name) {
  const Equivalences& equivalences = RuleSet::Of(rules).equivalences();
  const SymbolKey symbol = SymbolKey::Of(name, equivalences);
  Fingerprint key = symbol.key;
  if (!symbol.bare) {
    const ClassMember parts(name, 0, equivalences);
    if (parts.has_file()) {
      key = Mix(Kind::kPath, key, parts.base_name_only ? parts.base_name : parts.path);
    } else if (!parts.uniq.empty()) {
      key = Mix(Kind::kText, key, {llvm::MD5Hash(parts.uniq), parts.uniq.size()});
    }
  }
  bits_ = {key.high, key.low};
}

}  // namespace cxxremap
