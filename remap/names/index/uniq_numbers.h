#ifndef REMAP_NAMES_INDEX_UNIQ_NUMBERS_H_
#define REMAP_NAMES_INDEX_UNIQ_NUMBERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "remap/names/index/class_member.h"
#include "remap/names/rewrite/path_mover.h"

namespace cxxremap {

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

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_UNIQ_NUMBERS_H_
