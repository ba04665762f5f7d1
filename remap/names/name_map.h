// Tables for many long names. Abseil hashes a std::string_view with std::hash, which is slow.

#ifndef REMAP_NAMES_NAME_MAP_H_
#define REMAP_NAMES_NAME_MAP_H_

#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/Support/xxhash.h"

namespace cxxremap {

struct SpellingHash {
  uint64_t operator()(std::string_view name) const { return llvm::xxh3_64bits(name); }
};

template <typename Value>
using NameMap = absl::flat_hash_map<std::string_view, Value, SpellingHash>;
using NameSet = absl::flat_hash_set<std::string_view, SpellingHash>;

}  // namespace cxxremap

#endif  // REMAP_NAMES_NAME_MAP_H_
