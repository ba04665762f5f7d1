#include <string_view>

#include "cxxremap/key.h"
#include "llvm/Support/MD5.h"
#include "remap/names/index/class_member.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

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
