#ifndef REMAP_NAMES_INDEX_ARBITER_H_
#define REMAP_NAMES_INDEX_ARBITER_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "cxxremap/index.h"
#include "remap/names/index/family.h"
#include "remap/names/index/uniq_numbers.h"
#include "remap/names/rewrite/remangler.h"

namespace cxxremap {

// A Match, small enough to keep one for each old name.
struct Verdict {
  uint32_t position = 0;
  Outcome outcome = Outcome::kMissing;
  bool name_reused = false;
};

// Decides what the hash table cannot: files, suffixes, several candidates, swaps, and several old
// names that reach one new name. docs/matching.md gives the steps. Safe to share between threads.
class Arbiter {
 public:
  // `rules` must outlive this.
  explicit Arbiter(const RuleSet& rules);

  void AddKnownFile(std::string_view file) { uniqs_.AddKnownFile(file); }
  const PathMover& paths() const { return uniqs_.forward(); }

  // `old_names` are all that the old side has of the family, none twice.
  std::vector<Verdict> Decide(const std::vector<std::string_view>& old_names,
                              const Family& family) const;

 private:
  struct Claim;

  Claim ClaimOf(const Bearer& old_name, const Family& family) const;
  void ConsiderMove(const Bearer& old_name, const std::vector<Candidate>& candidates,
                    Claim& claim) const;
  static void SettleMoves(std::vector<Claim>& claims);

  const RuleSet& rules_;
  UniqNumbers uniqs_;
  Remangler renames_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_ARBITER_H_
