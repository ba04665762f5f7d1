#ifndef REMAP_NAMES_INDEX_TABLE_H_
#define REMAP_NAMES_INDEX_TABLE_H_

// The implementation of Index. It matches names by spelling, then by key, and then gives the rest
// to a LeftoverMatcher.

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/export.h"
#include "cxxremap/index.h"
#include "llvm/Support/Allocator.h"
#include "remap/names/edits/signatures.h"
#include "remap/names/index/equivalence_class.h"
#include "remap/names/index/position_set.h"
#include "remap/names/index/reused_names.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/index/tie_breaker.h"
#include "remap/names/rewrite/renumberer.h"
#include "remap/names/rust/rust_name.h"
#include "remap/support/prefetch.h"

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

  // `verdicts` are the results of matching `old_names` by key. This fills in more of them.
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

// What is inside an Index: one entry for each name, and two hash sets of their positions. The set
// by spelling also has each name's old spelling, where a Splicer can tell that, so that most
// renamed names are found without being parsed.
class Index::Table {
 public:
  // The result of looking up one old name, before other old names that may want the same new name
  // are considered.
  struct Probe {
    Verdict verdict;        // Final, unless `tied` or another old name has the same `first_member`.
    uint32_t first_member;  // Of the name's equivalence class, or kNoClass.
    bool tied;
  };
  static constexpr uint32_t kNoClass = ~uint32_t{0};

  // `reused` are rules whose old name is known to be in use again, even if `names` do not show it.
  // See ReusedNames.
  Table(Rules rules, const std::vector<std::string_view>& names, Threads threads,
        ReusedNames::RuleGroup reused = {});
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  static const Table& Of(const Index& index) { return *index.table_; }
  static Index AsIndex(std::shared_ptr<const Table> table) { return Index(std::move(table)); }

  // The first position of this very spelling, whatever the rules say.
  std::optional<uint32_t> PositionOf(std::string_view name) const;

  // What becomes of all the names of an old build.
  std::vector<Verdict> MatchAll(const std::vector<std::string_view>& old_names, Threads threads,
                                const BodyHashes& hashes = {}) const;

  // The same for one name, by its key alone.
  Verdict MatchByKey(std::string_view old_name) const;

  Probe Find(std::string_view old_name) const;

  // The same for many names. A few at a time go through each step together, so that one's cache
  // misses pass while another is parsed.
  void FindAll(const std::string_view* old_names, size_t count, Probe* probes) const;

  // BreakTies() for the class that starts at this position.
  std::vector<Verdict> Decide(const std::vector<std::string_view>& old_names,
                              uint32_t first_member) const;

  // The positions of the names that are equivalent to this one. None if there are over `limit`.
  std::vector<uint32_t> ClassOf(std::string_view old_name, size_t limit) const;

  // Whether their files and suffixes show that two equivalent names are from one source file.
  bool AreFromOneFile(std::string_view old_name, std::string_view new_name) const;

  Match MatchOf(Verdict verdict) const {
    Match match = {verdict.outcome, verdict.name_reused, verdict.position, {}};
    if (match.found()) match.name = name(verdict.position);
    return match;
  }

  void PrefetchMatch(Verdict verdict) const {
    if (verdict.found()) Prefetch(&entries_[verdict.position]);
  }

  size_t size() const { return entries_.size(); }

  // Whether looking up this renamed name takes no parse.
  bool HasOldSpelling(std::string_view old_name) const;

  std::string_view name(uint32_t position) const { return entries_[position].name(); }
  const RuleSet& rules() const { return RuleSet::Of(rules_); }

  // Null unless the new build has both the old and the new name of some rule. If it is not null, it
  // does the matching by key in place of this table.
  const ReusedNames* reused_names() const { return reused_names_.get(); }

  // False if some rule needs a step before or after the matching by key.
  bool matches_by_key_alone() const { return !renumberer_ && leftover_matcher_ == nullptr; }

  // Null unless some rule pairs what keys leave over.
  const LeftoverMatcher* leftover_matcher() const { return leftover_matcher_.get(); }

  // Made on first use: most lookups never need them, and with many rules they are not cheap.
  const UniqNumbers& uniqs() const;

 private:
  // Half a cache line, so that a lookup misses once for both key and name.
  struct alignas(32) Entry {
    std::string_view name() const { return {characters, length}; }

    Fingerprint key;
    const char* characters;
    uint32_t length;
    uint32_t first_member : 29;
    bool bare : 1;
    bool shares_key : 1;
    bool is_repeat : 1;  // An earlier name has its spelling.
  };

  std::vector<Verdict> MatchAllByKey(const std::vector<std::string_view>& names,
                                     Threads threads) const;
  std::vector<std::string_view> Renumbered(const std::vector<std::string_view>& old_names,
                                           llvm::BumpPtrAllocator& arena) const;
  void AddEntries(const std::vector<std::string_view>& names, Threads threads);
  void Insert(const std::vector<uint64_t>& name_hashes);
  void InsertOldSpellings(const std::vector<Fingerprint>& hashes);
  void FindReusedNames(const std::vector<std::string_view>& names, Threads threads,
                       ReusedNames::RuleGroup reused);
  uint32_t FindSpelling(std::string_view name, Fingerprint hash) const;
  Probe BySpelling(uint32_t spelling) const;
  Probe Exact(uint32_t position) const;
  Probe FindByKey(std::string_view old_name, const SymbolKey& symbol) const;

  // Steps of FindAll(). The first leaves kAbsent for each name that is not among the spellings.
  void FindSpellings(const std::string_view* names, size_t count, uint32_t* spellings) const;
  void PrefetchEntry(uint32_t position) const;

  Rules rules_;
  const Equivalences& equivalences_;
  std::vector<Entry> entries_;

  // A name's own spelling is numbered by its position, and its old one by that plus size(). An old
  // spelling is not kept, only its HashText(): the low half places it in the set, and the high
  // half is in `old_hashes_`, by position.
  PositionSet by_spelling_{0};
  std::vector<uint64_t> old_hashes_;

  PositionSet by_key_;                                           // The first member of each class.
  absl::flat_hash_map<uint32_t, EquivalenceClass> shared_keys_;  // By first member.
  std::unique_ptr<const ReusedNames> reused_names_;
  std::optional<Renumberer> renumberer_;
  std::unique_ptr<const LeftoverMatcher> leftover_matcher_;
  mutable std::once_flag uniqs_made_;
  mutable std::optional<UniqNumbers> uniqs_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_TABLE_H_
