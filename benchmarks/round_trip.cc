// The program that history.sh profiles: it renames the names on standard input, and finds them
// again.

#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "cxxremap/index.h"
#include "cxxremap/rewriter.h"

int main() {
  const auto rules = cxxremap::Rules::Parse(
      "rename llvm forge\nrename clang::Decl clang::ast::Declaration\n", "rules");
  if (!rules.ok()) return 2;
  const cxxremap::Rewriter rewriter(*rules);
  std::vector<std::string> olds;
  std::vector<std::string> news;
  for (std::string name; std::getline(std::cin, name);) {
    olds.push_back(name);
    news.push_back(rewriter.Apply(name).name);
  }
  const cxxremap::Index index(*rules, {news.begin(), news.end()});
  const cxxremap::Mapping mapping(index, {olds.begin(), olds.end()});
  size_t found = 0;
  for (size_t i = 0; i < mapping.size(); ++i) found += mapping.match(i).found() ? 1 : 0;
  std::cout << found << " of " << olds.size() << " found\n";
}
