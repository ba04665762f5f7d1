// This is Heckel's method: lines that are unique on both sides anchor the rest, and matches grow
// from them. What is left between two matches is then aligned by likeness.

#include "remap/change/lines.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/pairing/pairing.h"

namespace cxxremap::change {
namespace {

using outline::Line;
using outline::SourceMap;
using pairing::Hash;
using pairing::HashOf;

// Aligning the lines between two matches takes quadratic time, so only this many are looked at.
constexpr size_t kLongestGap = 64;

// A line counts as an edit of another if they share this much of their tokens.
constexpr double kLeastLikeness = 0.6;

// Shorter lines, such as `return 0;`, are equal by chance too often to be followed to another
// function.
constexpr int kTokensOfATellingLine = 6;

double Likeness(const Line& a, const Line& b) {
  const int tokens = llvm::popcount(a.tokens) + llvm::popcount(b.tokens);
  const double shared = tokens == 0 ? 0 : 2.0 * llvm::popcount(a.tokens & b.tokens) / tokens;
  return (a.text == b.text ? 1.1 : shared) - (a.scope == b.scope ? 0 : 0.1);
}

// The lines of one build, each linked to its neighbours in its file.
struct Text {
  Text(const SourceMap& build, const SourceMap& other)
      : build(build),
        order(build.lines.size() - 1),
        next(build.lines.size()),
        previous(build.lines.size()),
        match(build.lines.size()) {
    std::iota(order.begin(), order.end(), 1);
    llvm::sort(order, [&](Id a, Id b) {
      return std::tie(line(a).file, line(a).number, a) < std::tie(line(b).file, line(b).number, b);
    });
    absl::flat_hash_set<uint64_t> digests;
    for (const outline::File& file : other.files) digests.insert(file.digest);
    for (const outline::File& file : build.files) {
      file_is_unchanged.push_back(file.digest != 0 && digests.contains(file.digest));
    }
    for (size_t i = 1; i < order.size(); ++i) {
      if (line(order[i - 1]).file != line(order[i]).file) continue;
      next[order[i - 1]] = order[i];
      previous[order[i]] = order[i - 1];
    }
  }

  const Line& line(Id id) const { return build.lines[id]; }
  const outline::File& file(Id id) const { return build.files[line(id).file]; }
  Hash FileName(Id id) const { return llvm::xxh3_64bits(build.strings[file(id).path]); }

  bool Touch(Id a, Id b) const {
    return line(a).number + 1 == line(b).number || line(b).number + 1 == line(a).number;
  }

  // A file that could not be read, such as one that #line names, has only numbers for its lines.
  // After an edit those would match the wrong ones.
  bool IsUnmatched(Id id) const { return id != 0 && match[id] == 0 && file(id).digest != 0; }

  // A line of an unchanged file is matched by its number or not at all.
  bool IsOpen(Id id) const { return IsUnmatched(id) && !file_is_unchanged[line(id).file]; }

  const SourceMap& build;
  std::vector<Id> order, next, previous, match;
  std::vector<bool> file_is_unchanged;
};

// The keys that lines are matched by, the surest first. Each is 0 for a line that it does not suit.
Hash ByNumber(const Text& text, Id id, uint32_t scope) {
  const Line& line = text.line(id);
  if (text.match[id] != 0 || !text.file_is_unchanged[line.file]) return 0;
  return HashOf(text.file(id).digest, text.FileName(id), line.number, scope);
}

Hash InFileAndFunction(const Text& text, Id id) {
  return text.IsOpen(id) ? HashOf(text.FileName(id), text.line(id).scope, text.line(id).text) : 0;
}

// This also finds the lines of an unchanged file that has another name now.
Hash InFunction(const Text& text, Id id) {
  const Line& line = text.line(id);
  return text.IsUnmatched(id) ? HashOf(line.scope, line.text, text.IsOpen(id) ? 0 : line.number)
                              : 0;
}

Hash Anywhere(const Text& text, Id id) {
  const bool telling = llvm::popcount(text.line(id).tokens) >= kTokensOfATellingLine;
  return text.IsOpen(id) && telling ? HashOf(text.line(id).text) : 0;
}

class Matcher {
 public:
  Matcher(const SourceMap& old_build, const SourceMap& new_build)
      : old_(old_build, new_build), new_(new_build, old_build) {}

  std::vector<Id> Run() && {
    MatchByKey(1, [](const Text& text, Id id) { return ByNumber(text, id, text.line(id).scope); });
    MatchByKey(1, [](const Text& text, Id id) { return ByNumber(text, id, 0); });  // Under #if.
    MatchByKey(1, InFileAndFunction);
    Grow();
    MatchByKey(SIZE_MAX, InFileAndFunction);
    MatchByKey(1, InFunction);
    MatchByKey(1, Anywhere);
    Grow();
    for (const auto links : {&Text::next, &Text::previous}) {
      for (const Id id : old_.order) {
        if (old_.match[id] != 0) Align(Gap(old_, id, links), Gap(new_, old_.match[id], links));
      }
    }
    return std::move(old_.match);
  }

 private:
  using Links = std::vector<Id> Text::*;
  using Lines = llvm::SmallVector<Id, 1>;

  void Match(Id old_line, Id new_line) {
    old_.match[old_line] = new_line;
    new_.match[new_line] = old_line;
  }

  // Matches lines in order where both sides have equally many with a key, and at most `most`.
  template <typename KeyOfLine>
  void MatchByKey(size_t most, KeyOfLine key_of) {
    absl::flat_hash_map<Hash, std::pair<Lines, Lines>> groups;
    for (const Id id : old_.order) {
      if (const Hash key = key_of(old_, id)) groups[key].first.push_back(id);
    }
    for (const Id id : new_.order) {
      if (const Hash key = key_of(new_, id)) groups[key].second.push_back(id);
    }
    for (const auto& [key, group] : groups) {
      if (group.first.size() != group.second.size() || group.first.size() > most) continue;
      for (const auto [a, b] : llvm::zip(group.first, group.second)) Match(a, b);
    }
  }

  // Extends each match to the equal lines before and after it. Those that touch it go first, since
  // the lines in a gap have no code and may differ unseen, as the labels of two cases do.
  void Grow() {
    for (const bool must_touch : {true, false}) {
      const auto extend = [&](Id id, Links links) {
        const Id a = (old_.*links)[id];
        const Id b = (new_.*links)[old_.match[id]];
        if (!old_.IsOpen(a) || !new_.IsOpen(b) || old_.line(a).text != new_.line(b).text) return;
        if (!must_touch || (old_.Touch(id, a) && new_.Touch(old_.match[id], b))) Match(a, b);
      };
      for (const Id id : old_.order) extend(id, &Text::next);
      for (const Id id : llvm::reverse(old_.order)) extend(id, &Text::previous);
    }
  }

  // The open lines that follow `from`, or that come before it.
  static Lines Gap(const Text& text, Id from, Links links) {
    Lines gap;
    while (gap.size() < kLongestGap && text.IsOpen(from = (text.*links)[from])) gap.push_back(from);
    return gap;
  }

  // The longest common subsequence, where lines that are only alike count for less.
  void Align(const Lines& a, const Lines& b) {
    if (a.empty() || b.empty()) return;
    const auto gain = [&](size_t i, size_t j) {
      return Likeness(old_.line(a[i]), new_.line(b[j])) - kLeastLikeness;
    };
    std::vector best(a.size() + 1, std::vector<double>(b.size() + 1));
    for (size_t i = a.size(); i-- > 0;) {
      for (size_t j = b.size(); j-- > 0;) {
        best[i][j] = std::max({best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + gain(i, j)});
      }
    }
    for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
      if (gain(i, j) > 0 && best[i + 1][j + 1] + gain(i, j) >= best[i][j] - 1e-9) {
        Match(a[i++], b[j++]);
      } else {
        ++(best[i + 1][j] >= best[i][j + 1] ? i : j);
      }
    }
  }

  Text old_;
  Text new_;
};

}  // namespace

LineMap::LineMap(const SourceMap& old_sources, const SourceMap& new_sources)
    : new_lines_(Matcher(old_sources, new_sources).Run()), old_lines_(new_sources.lines.size()) {
  for (Id old_line = 1; old_line < new_lines_.size(); ++old_line) {
    if (new_lines_[old_line] != 0) old_lines_[new_lines_[old_line]] = old_line;
  }
}

}  // namespace cxxremap::change
