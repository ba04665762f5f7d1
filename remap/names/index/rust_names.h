#ifndef REMAP_NAMES_INDEX_RUST_NAMES_H_
#define REMAP_NAMES_INDEX_RUST_NAMES_H_

#include <string_view>
#include <vector>

#include "remap/names/index/table.h"

namespace cxxremap {

// The step after matching by key that `ignore rust-hashes` needs.
void MatchRustNames(const Index::Table& table, const std::vector<std::string_view>& old_names,
                    const BodyHashes& hashes, std::vector<Verdict>& verdicts);

}  // namespace cxxremap

#endif  // REMAP_NAMES_INDEX_RUST_NAMES_H_
