#ifndef REMAP_NAMES_INDEX_EQUIVALENCE_CLASS_H_
#define REMAP_NAMES_INDEX_EQUIVALENCE_CLASS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/index/class_member.h"

namespace cxxremap {

// More candidates than this for one name are not ranked. It is ambiguous unless one has its
// spelling.
inline constexpr size_t kMaxCandidates = 64;

struct Candidate {
  const ClassMember* member;
  // Nothing shows that the two are from one source file. They match only because neither side has
  // another name with the symbol, or with its base name.
  bool loose;
};

// `uniqs` are the ".__uniq" numbers that agree with the old name's.
bool AreFromOneFile(const ClassMember& old_name, const ClassMember& member,
                    const std::vector<std::string>& uniqs);

// The new names that have one SymbolKey. Every file has its own __cxx_global_var_init, so there can
// be thousands.
class EquivalenceClass {
 public:
  explicit EquivalenceClass(std::vector<ClassMember> members);

  const std::vector<ClassMember>& members() const { return members_; }

  // The members whose file and suffixes allow a match; one more than kMaxCandidates at most.
  std::vector<Candidate> CandidatesFor(const ClassMember& old_name,
                                       const std::vector<std::string>& uniqs) const;

  // Whether the files of the old name and of all the members are known, so that a name without
  // candidates is surely none of them.
  bool FilesAreKnown(const ClassMember& old_name) const {
    return old_name.has_file() && all_have_files_;
  }

 private:
  std::vector<uint32_t> Shortlist(const ClassMember& old_name,
                                  const std::vector<std::string>& uniqs) const;

  std::vector<ClassMember> members_;
  // By a hash of what says where they are from. Empty if the class is small enough to scan.
  absl::flat_hash_map<size_t, std::vector<uint32_t>> by_origin_;
  std::vector<uint32_t> with_unique_symbol_;
  bool all_have_files_ = true;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_EQUIVALENCE_CLASS_H_
