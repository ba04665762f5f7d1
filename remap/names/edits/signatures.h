// Pairs functions whose signatures changed.

#ifndef REMAP_NAMES_EDITS_SIGNATURES_H_
#define REMAP_NAMES_EDITS_SIGNATURES_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "remap/names/itanium/term_factory.h"
#include "remap/names/pairing/leftovers.h"
#include "remap/names/pairing/name_parts.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// The key of a symbol once each function in it whose name is `covered` is cut down to its qualified
// name. Under `signature f`, the helper `sort<f(int)::$_0>()` has the key of
// `sort<f(long)::$_0>()`.
Fingerprint KeyWithoutSignatures(const Term& symbol, llvm::function_ref<bool(const Term&)> covered,
                                 TermFactory& make,
                                 pairing::Scopes scopes = pairing::Scopes::kExact);

// The new names that `signature` and `template` rules are about. Under `signature`, a leftover may
// be any of these that has its qualified name. Under `template`, only a control-flow hash may
// choose among the specialisations that the rule makes equal. Safe to share between threads.
class SignatureIndex {
 public:
  static bool IsNeeded(const RuleSet& rules) {
    return rules.Has(Rule::Kind::kSignature) || rules.Has(Rule::Kind::kTemplate);
  }

  // `rules` and `new_names` must outlive this. The rules themselves mean Scopes::kExact, so a
  // method of `Box<int>` is never one of `Box<char>`.
  SignatureIndex(const RuleSet& rules, const std::vector<std::string_view>& new_names,
                 pairing::Scopes scopes = pairing::Scopes::kExact);

  // Decides those of the leftovers that the rules are about. None may be there twice.
  void Match(std::vector<Leftover>& leftovers, IsTaken is_taken, const BodyHashes& hashes) const;

  // The positions of the new names that an old one could be.
  std::vector<uint32_t> Candidates(std::string_view old_name) const;

 private:
  Fingerprint OverloadKey(std::string_view name, Parser& parser) const;

  const RuleSet& rules_;
  const std::vector<std::string_view>& new_names_;
  pairing::Scopes scopes_;
  absl::flat_hash_map<Fingerprint, std::vector<uint32_t>> overloads_;  // By OverloadKey().
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_EDITS_SIGNATURES_H_
