// A diff of two builds' sources, from the hashes of their lines.

#ifndef REMAP_CHANGE_LINES_H_
#define REMAP_CHANGE_LINES_H_

#include <vector>

#include "remap/outline/outline.h"

namespace cxxremap::change {

using outline::Id;

// What became of each source line. A line may have moved, even to another file, or been edited.
// Paths do not matter. No two old lines become the same new one.
class LineMap {
 public:
  // Takes linear time, but for sorting.
  LineMap(const outline::SourceMap& old_sources, const outline::SourceMap& new_sources);

  // Both give 0 for a line that only one build has.
  Id NewLine(Id old_line) const { return new_lines_[old_line]; }
  Id OldLine(Id new_line) const { return old_lines_[new_line]; }

 private:
  std::vector<Id> new_lines_;
  std::vector<Id> old_lines_;
};

}  // namespace cxxremap::change

#endif  // REMAP_CHANGE_LINES_H_
