#ifndef REMAP_NAMES_REWRITE_PATH_MOVER_H_
#define REMAP_NAMES_REWRITE_PATH_MOVER_H_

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
    const Rule* unsettled = nullptr;        // If so, the text is as it was given.
    std::vector<std::string> options = {};  // What it may be instead, if that is known.
  };

  // `rules` must outlive this.
  PathMover(const RuleSet& rules, Direction direction);

  // The rule that covers most of the path wins. What it does not cover keeps its spelling.
  Moved Path(std::string_view path) const;

  // A base name, or a FileInitializerName().
  Moved FileName(std::string_view name) const;

  // The N of ".__uniq.N". `file` is the name's, if it has one.
  Moved Uniq(std::string_view number, std::string_view file) const;

  // The file that a rule's left side names, if this is its number. Otherwise empty.
  std::string_view FileWithUniq(std::string_view number) const;

  // What each rule that covers some of the path would make of it.
  std::vector<std::string> EveryMove(std::string_view path) const;

 private:
  struct Target {
    std::string text;  // As the rule spells it.
    const Rule* rule;
    std::string source = {};  // Likewise, its left side.
  };
  using Targets = absl::flat_hash_map<std::string, std::vector<Target>>;

  static Moved Settle(const std::vector<Target>& targets, std::string_view path,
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
