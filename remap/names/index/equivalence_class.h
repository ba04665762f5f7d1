#ifndef REMAP_NAMES_INDEX_EQUIVALENCE_CLASS_H_
#define REMAP_NAMES_INDEX_EQUIVALENCE_CLASS_H_

// The names whose symbols are equivalent under the rules, and the files and suffixes that tell them
// apart.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/names/itanium/equivalences.h"
#include "remap/names/itanium/fingerprint.h"
#include "remap/names/profile_name.h"
#include "remap/names/rewrite/path_mover.h"

namespace cxxremap {

// A name, taken apart to be compared with others of its equivalence class.
struct ClassMember {
  ClassMember(std::string_view full_name, uint32_t at, const Equivalences& rules);

  bool has_file() const { return parts.separator != '\0'; }

  std::string_view name;
  uint32_t position;  // Among its side's names.
  ProfileName parts;
  std::string_view uniq;
  std::string_view module_hash;
  bool cfi = false;
  bool base_name_only = false;
  bool unique_symbol = true;  // No other name on its side has this symbol.

  // Keys of the file and its base name, under the `path` rules. Zero without a file.
  Fingerprint path = kNoFingerprint;
  Fingerprint base_name = kNoFingerprint;
};

// Sets `unique_symbol` for all the names that one side has of an equivalence class.
void MarkUniqueSymbols(std::vector<ClassMember>& members);

// Whether both have a file, and those are the same under the rules.
bool SameFile(const ClassMember& a, const ClassMember& b);

// Follows ".__uniq.N" across the `path` rules. N is a hash of the source path, so that works where
// the path is known: from the name itself, from a new name, or from a rule.
class UniqNumbers {
 public:
  // `rules` must outlive this.
  explicit UniqNumbers(const RuleSet& rules);

  void AddKnownFile(std::string_view file);

  // The numbers that a new name may have in place of this old name's, its own first.
  std::vector<std::string> For(const ClassMember& old_name) const;

  const PathMover& forward() const { return forward_; }

 private:
  std::vector<std::string> EquivalentPaths(std::string_view path) const;

  PathMover forward_;
  PathMover backward_;
  bool has_path_rules_;
  absl::flat_hash_set<std::string> known_files_;
  absl::flat_hash_map<std::string, std::string> files_by_number_;
};

// More candidates than this for one name are not ranked. It is ambiguous unless one has its
// spelling.
inline constexpr size_t kMaxCandidates = 64;

struct Candidate {
  const ClassMember* member;
  // True if nothing shows that the old and the new name are from one source file. They can then
  // match only because no other name on either side has that symbol, or that symbol and base name.
  bool loose;
};

// Whether the two names' files or ".__uniq.N" show that they are from one source file. `uniqs` is
// UniqNumbers::For(old_name).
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
  // Positions in `members_`, by a hash of their file, base name or ".__uniq.N". Empty if the class
  // is small enough to scan.
  absl::flat_hash_map<size_t, std::vector<uint32_t>> by_origin_;
  std::vector<uint32_t> with_unique_symbol_;
  bool all_have_files_ = true;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_EQUIVALENCE_CLASS_H_
