#include "remap/estimate/build.h"

#include <numeric>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "remap/estimate/line_match.h"

namespace cxxremap::estimate {
namespace {

// Any two libraries have some lines in common, by chance.
constexpr double kLeastShareOfLines = 0.4;

std::vector<bool> SharedFiles(const Outline& outline, const std::vector<bool>& line_is_intact) {
  std::vector<double> margin(outline.files.size());
  for (Id id = 1; id < outline.lines.size(); ++id) {
    margin[outline.lines[id].file] += (line_is_intact[id] ? 1 : 0) - kLeastShareOfLines;
  }
  std::vector<bool> shared;
  shared.reserve(margin.size());
  for (const double each : margin) shared.push_back(each >= 0);
  return shared;
}

}  // namespace

Build::Build(const Outline& outline)
    : outline(outline), lines(outline.lines.size()), symbols(outline.strings.size()) {
  std::iota(lines.begin(), lines.end(), 0);
  std::iota(symbols.begin(), symbols.end(), 0);
  for (const outline::Unit& unit : outline.units) {
    knows_vtables |= unit.clang_version >= outline::kFirstClangWithVTables;
  }
  absl::flat_hash_set<std::pair<std::string_view, uint64_t>> seen;
  for (Id id = 1; id < outline.functions.size(); ++id) {
    const Function& function = outline.functions[id];
    if (seen.emplace(NameOf(function), function.hash).second) functions.push_back(&function);
  }
}

void ShareLines(Build& old_build, Build& new_build) {
  const std::vector<Id> matches = MatchLines(old_build.outline, new_build.outline);
  std::vector<bool> old_intact(old_build.lines.size());
  std::vector<bool> new_intact(new_build.lines.size());
  for (Id id = 1; id < matches.size(); ++id) {
    const Id match = matches[id];
    old_build.lines[id] = match != 0 ? match : new_build.lines.size() + id;
    if (match != 0 && old_build.outline.lines[id].text == new_build.outline.lines[match].text) {
      old_intact[id] = new_intact[match] = true;
    }
  }
  old_build.file_is_shared = SharedFiles(old_build.outline, old_intact);
  new_build.file_is_shared = SharedFiles(new_build.outline, new_intact);
}

}  // namespace cxxremap::estimate
