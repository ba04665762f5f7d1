#ifndef REMAP_NAMES_INDEX_EDITED_NAMES_H_
#define REMAP_NAMES_INDEX_EDITED_NAMES_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "remap/names/edits/signature_index.h"
#include "remap/names/index/tie_breaker.h"
#include "remap/names/rewrite/renumberer.h"

namespace cxxremap {

// The steps around matching by key that some rules need: `renumber` before it, and `signature` and
// `template` for what it leaves over.
class EditedNames {
 public:
  using Names = std::vector<std::string_view>;

  static bool IsNeeded(const RuleSet& rules) {
    return rules.Has(Rule::Kind::kRenumber) || SignatureIndex::IsNeeded(rules);
  }

  // `rules` and the characters of the names must outlive this.
  EditedNames(const RuleSet& rules, Names new_names);

  std::vector<Verdict> Match(const Names& old_names, const BodyHashes& hashes,
                             llvm::function_ref<std::vector<Verdict>(const Names&)> by_key) const;

  // The positions of the new names that an old one could be under `signature`.
  std::vector<uint32_t> Overloads(std::string_view old_name) const;

 private:
  void MatchLeftovers(const Names& old_names, const BodyHashes& hashes,
                      std::vector<Verdict>& verdicts) const;

  Names new_names_;
  Renumberer renumberer_;
  std::optional<SignatureIndex> signatures_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_EDITED_NAMES_H_
