// The -W warnings of llvm-cxxmap, in its words.

#ifndef REMAP_CLI_CXXMAP_WARNINGS_H_
#define REMAP_CLI_CXXMAP_WARNINGS_H_

#include <string_view>
#include <vector>

#include "cxxremap/index.h"
#include "remap/support/input.h"

namespace cxxremap {

// -Wambiguous: each of `names`, the index's, that is equivalent to an earlier one.
void WarnOfEquivalentNames(const Input& file, const std::vector<std::string_view>& names,
                           const Index& index);

// -Wincomplete: each of `names` whose place in `matches` is empty.
void WarnOfUnmatchedNames(const Input& file, const std::vector<std::string_view>& names,
                          const std::vector<std::string_view>& matches);

}  // namespace cxxremap

#endif  // REMAP_CLI_CXXMAP_WARNINGS_H_
