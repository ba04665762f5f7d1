#include "remap/names/itanium/shorten.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cxxremap {
namespace {

constexpr std::string_view kEllipsis = "...";

// What stands between two brackets.
struct Group {
  size_t begin;
  size_t end;
  size_t depth;
  bool is_parameters;  // In parentheses that nothing else encloses.
};

// The size of the "operator<<" or the like that `text` starts with, or zero.
size_t OperatorSize(llvm::StringRef text) {
  llvm::StringRef rest = text;
  if (!rest.consume_front("operator")) return 0;
  const llvm::StringRef symbol = rest.take_front(rest.find_first_not_of("<=>-"));
  // In "operator<<int>", the last bracket opens the template arguments.
  const bool opens = symbol.size() > 1 && symbol.ends_with("<") &&
                     rest.drop_front(symbol.size()).find_first_of("([,>)") != 0;
  return text.size() - rest.size() + symbol.size() - (opens ? 1 : 0);
}

// In the order in which to elide them, which puts each after those in it.
std::vector<Group> GroupsIn(llvm::StringRef text) {
  std::vector<Group> groups;
  std::vector<size_t> open;
  for (size_t i = 0; i < text.size(); ++i) {
    i += OperatorSize(text.drop_front(i));
    if (i == text.size()) break;
    const char before = i > 0 ? text[i - 1] : ' ';
    // An expression's "<" and ">" have blanks around them.
    if (text[i] == '(' || (text[i] == '<' && before != ' ' && text.substr(i + 1, 1) != " ")) {
      open.push_back(i);
      continue;
    }
    if (open.empty()) continue;
    const bool parentheses = text[open.back()] == '(';
    if (text[i] != (parentheses ? ')' : '>') || before == '-') continue;
    const size_t begin = open.back() + 1;
    open.pop_back();
    groups.push_back({begin, i, open.size(), parentheses && open.empty()});
  }
  llvm::sort(groups, [](const Group& a, const Group& b) {
    return std::tuple(a.is_parameters, b.depth, b.end - b.begin, a.begin) <
           std::tuple(b.is_parameters, a.depth, a.end - a.begin, b.begin);
  });
  return groups;
}

std::string Elided(std::string_view text, std::vector<Group> groups) {
  llvm::sort(groups, [](const Group& a, const Group& b) { return a.begin < b.begin; });
  std::string result;
  size_t copied = 0;
  for (const Group& group : groups) {
    if (group.begin < copied || group.end - group.begin <= kEllipsis.size()) continue;
    result.append(text.substr(copied, group.begin - copied)).append(kEllipsis);
    copied = group.end;
  }
  return result.append(text.substr(copied));
}

}  // namespace

std::string Shorten(std::string_view demangled, size_t max_bytes) {
  if (demangled.size() <= max_bytes) return std::string(demangled);
  const std::vector<Group> groups = GroupsIn(demangled);
  const auto through = [&](const Group& last) {
    return Elided(demangled, {groups.data(), &last + 1});
  };
  const auto enough = llvm::partition_point(
      groups, [&](const Group& last) { return through(last).size() > max_bytes; });
  if (enough != groups.end()) return through(*enough);

  const std::string text = Elided(demangled, groups);
  size_t start = text.size() - (max_bytes - std::min(max_bytes, kEllipsis.size()));
  while ((text[start] & 0xC0) == 0x80) ++start;  // Not inside a UTF-8 sequence.
  return std::string(kEllipsis.substr(0, max_bytes)).append(text, start);
}

}  // namespace cxxremap
