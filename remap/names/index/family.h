#ifndef REMAP_NAMES_INDEX_FAMILY_H_
#define REMAP_NAMES_INDEX_FAMILY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/index/bearer.h"

namespace cxxremap {

// More candidates than this for one name are not ranked: it is ambiguous unless one is its double.
inline constexpr size_t kMaxCandidates = 64;

struct Candidate {
  const Bearer* bearer;

  // Its file or a numbered suffix does not agree, which only a sole bearer is forgiven.
  bool loose;
};

// The new names of one family. Every file has its own __cxx_global_var_init, so that can be large.
class Family {
 public:
  explicit Family(std::vector<Bearer> members);

  const std::vector<Bearer>& members() const { return members_; }

  // The members whose file and suffixes allow a match; one more than kMaxCandidates at most.
  // `uniqs` are the numbers that agree with the old name's.
  std::vector<Candidate> CandidatesFor(const Bearer& old_name,
                                       const std::vector<std::string>& uniqs) const;

  // For a name without candidates: whether some member is ruled out only because one of the two is
  // not a sole bearer, and so could be the same function for all that anyone can tell.
  bool HasDoubtful(const Bearer& old_name) const;

 private:
  std::vector<uint32_t> Shortlist(const Bearer& old_name,
                                  const std::vector<std::string>& uniqs) const;

  std::vector<Bearer> members_;

  // Empty in a family that is small enough to scan.
  absl::flat_hash_map<size_t, std::vector<uint32_t>> by_origin_;
  std::vector<uint32_t> sole_bearers_;
  bool all_have_files_ = true;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_FAMILY_H_
