#ifndef REMAP_NAMES_REWRITE_SPLICER_H_
#define REMAP_NAMES_REWRITE_SPLICER_H_

// Applies the rules that put one identifier or tag in place of another, by replacing its bytes.

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/SmallString.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/rewrite/directed_rules.h"

namespace cxxremap {

// Under `rename shop store`, _ZN4shop4pourERNS_3CupE becomes _ZN5store4pourERNS_3CupE. The two
// parse to trees of one shape, so every substitution keeps its number and nothing need be mangled.
//
// A splice has the symbol's key under the rules. It is also what RewriteTerm() and Mangle() give,
// if the symbol is mangled back to its own bytes and has no equal terms left unsubstituted. Where
// that cannot be told from the identifiers alone, the splicer declines.
//
// Safe to share between threads.
class Splicer {
 public:
  enum class Result : uint8_t { kUntouched, kSpliced, kDeclined };
  using Text = llvm::SmallString<512>;

  // `rules` must outlive this.
  explicit Splicer(const DirectedRules& rules);

  // False if it never splices anything.
  bool is_useful() const { return is_useful_; }

  // Splices the symbol that `parser` has just read, under these rules or under none.
  Result Apply(const Parser& parser, Text& spliced) const;

 private:
  // What the rules say of one identifier.
  struct Mention {
    bool is_left_side = false;
    bool is_right_side = false;
    std::string_view anywhere;  // Its replacement, if that does not depend on its scope.
  };
  struct Swap;

  void AddSwaps(const std::vector<Swap>& swaps);
  Mention& MentionOf(std::string_view identifier);

  // Empty if the identifier cannot be spliced there. `word` is one of Parser::Words.
  std::string_view Replacement(const Term& word, const Mention& mention) const;

  const DirectedRules& rules_;
  bool declines_all_ = false;
  bool is_useful_ = false;
  uint64_t lengths_ = 0;  // A bit for the length of each of `mentions_`, which rules out most.
  absl::flat_hash_map<Fingerprint, Mention, FoldedHash> mentions_;
  absl::flat_hash_map<Fingerprint, std::string_view, FoldedHash> by_path_;  // The new last parts.
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_SPLICER_H_
