// The step after matching by key, for the rules that no key can express.

#ifndef REMAP_NAMES_INDEX_LEFTOVER_MATCHER_H_
#define REMAP_NAMES_INDEX_LEFTOVER_MATCHER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cxxremap/export.h"
#include "cxxremap/index.h"
#include "remap/names/edits/signatures.h"
#include "remap/names/index/tie_breaker.h"
#include "remap/names/rust/rust_index.h"

namespace cxxremap {

// Pairs old and new names that keys left unmatched, under `ignore files`, `signature`, `template`
// and `ignore rust-hashes`. Safe to share between threads.
class CXXREMAP_PRIVATE LeftoverMatcher {
 public:
  using Names = std::vector<std::string_view>;

  static bool IsNeeded(const RuleSet& rules) {
    return SignatureIndex::IsNeeded(rules) || rules.Has(Rule::Kind::kIgnoreRustHashes) ||
           rules.Has(Rule::Kind::kIgnoreFiles);
  }

  // `new_names` are those of the table, which must outlive this.
  LeftoverMatcher(const Index::Table& table, Names new_names);

  // Takes the verdicts that keys gave `old_names`, and adds to their matches.
  void Match(const Names& old_names, const BodyHashes& hashes,
             std::vector<Verdict>& verdicts) const;

  // The positions of the new names that an old one could be under these rules.
  std::vector<uint32_t> Candidates(std::string_view old_name) const;

 private:
  void MatchAcrossFiles(std::vector<Leftover>& leftovers, IsTaken is_taken,
                        const BodyHashes& hashes) const;

  const Index::Table& table_;
  Names new_names_;
  std::optional<SignatureIndex> signatures_;
  std::optional<RustIndex> rust_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_LEFTOVER_MATCHER_H_
