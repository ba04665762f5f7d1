#ifndef REMAP_NAMES_EDITS_SIGNATURE_INDEX_H_
#define REMAP_NAMES_EDITS_SIGNATURE_INDEX_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "remap/names/edits/body_hashes.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// A second chance for the names that keys left unmatched. Under `signature`, a function may be any
// that has its qualified name and that no other old name took. Under `template`, control-flow
// hashes may choose among specialisations. Safe to share between threads.
class SignatureIndex {
 public:
  struct Leftover {
    std::string_view name;
    uint32_t position;  // Among the old names.
  };

  struct Choice {
    std::optional<uint32_t> position;  // Among the new names.
    bool ambiguous = false;
  };

  static bool IsNeeded(const RuleSet& rules) {
    return rules.Has(Rule::Kind::kSignature) || rules.Has(Rule::Kind::kTemplate);
  }

  // Both must outlive this.
  SignatureIndex(const RuleSet& rules, const std::vector<std::string_view>& new_names);

  // One for each old name. None may be there twice.
  std::vector<Choice> Match(const std::vector<Leftover>& old_names,
                            llvm::function_ref<bool(uint32_t position)> is_taken,
                            const BodyHashes& hashes) const;

  // The positions of the new names that an old one could be.
  std::vector<uint32_t> Candidates(std::string_view old_name) const;

 private:
  const RuleSet& rules_;
  const std::vector<std::string_view>& new_names_;
  absl::flat_hash_map<Fingerprint, std::vector<uint32_t>> overloads_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_EDITS_SIGNATURE_INDEX_H_
