#ifndef REMAP_ESTIMATE_NAME_PARTS_H_
#define REMAP_ESTIMATE_NAME_PARTS_H_

#include <string_view>
#include <vector>

#include "remap/estimate/key.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap::estimate {

// What is left to compare of two symbols that no rule makes equal. Namespaces that only give a
// version, such as `v11` and `__1`, count for nothing.
struct NameParts {
  // Without template arguments, parameters, ABI tags and the numbers of lambdas.
  Key qualified_name = 0;

  // Every identifier and built-in type in it, and each two in a row. Sorted.
  std::vector<Key> words;

  // The type of every lambda in it, and of the one whose operator() it is, or 0.
  std::vector<Key> lambdas;
  Key own_lambda = 0;
};

NameParts SplitName(std::string_view symbol, Parser& parser);

// False only if it has none. Much quicker than splitting it.
bool MayHaveLambda(std::string_view symbol);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_NAME_PARTS_H_
