#ifndef REMAP_NAMES_REWRITE_PATH_MOVER_H_
#define REMAP_NAMES_REWRITE_PATH_MOVER_H_

// Rewrites the parts of a name that depend on the path of its source file.

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cxxremap/rewriter.h"
#include "remap/names/rules/rule_set.h"

namespace cxxremap {

// A path with single forward slashes, and without "." or a slash at the end.
std::string NormalPath(std::string_view path);

// Applies the `path` rules in one direction. Safe to share between threads.
class PathMover {
 public:
  struct Moved {
    std::string text;
    // A rule that leaves the result open, or null. If there is one, `text` is unchanged.
    const Rule* unsettled = nullptr;
    std::vector<std::string> options = {};  // What it may be instead, if that is known.
  };

  // `rules` must outlive this.
  PathMover(const RuleSet& rules, Direction direction);

  // Moves a path by the rule with the longest matching prefix. The rest of the path keeps its
  // spelling.
  Moved Path(std::string_view path) const;

  // A base name, or a FileInitializerName().
  Moved FileName(std::string_view name) const;

  // The N of ".__uniq.N". `file` is the name's, if it has one.
  Moved Uniq(std::string_view number, std::string_view file) const;

  // The file whose ".__uniq.N" has this number, if a rule's left side names it. Otherwise empty.
  std::string_view FileWithUniq(std::string_view number) const;

  // What each rule that covers some of the path would make of it.
  std::vector<std::string> EveryMove(std::string_view path) const;

 private:
  struct Target {
    std::string text;  // As the rule spells it.
    const Rule* rule;
    std::string source = {};  // The rule's left side, as the rule spells it.
  };
  using Targets = absl::flat_hash_map<std::string, std::vector<Target>>;

  static Moved ApplyTargets(const std::vector<Target>& targets, std::string_view path,
                            std::string_view rest);
  static std::string Spliced(std::string_view path, const Target& target, std::string_view rest);

  // Calls visit(targets, rest of the path) for each covered prefix, the longest first.
  template <typename Visit>
  void ForEachPrefix(std::string_view path, Visit visit) const;

  Targets paths_;
  Targets file_names_;
  absl::flat_hash_map<std::string, std::string> files_by_uniq_;
  const Rule* moves_folder_ = nullptr;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_REWRITE_PATH_MOVER_H_
