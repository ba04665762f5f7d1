#ifndef CXXREMAP_KEY_H_
#define CXXREMAP_KEY_H_

// Gives names that are equivalent under the rules one key, for use in the caller's own table.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "cxxremap/export.h"
#include "cxxremap/rules.h"

namespace cxxremap {

// A name under the rules, for a reader that keeps a table of its own: put the profile's records in
// it by key, and look each function of the new build up by key.
//
//   std::unordered_multimap<Key, Record> records;
//   records.emplace(Key(rules, old_name), record);
//   auto [first, last] = records.equal_range(Key(rules, new_name));
//
// Two names have equal keys if the rules make their symbols and their files equivalent. A hash that
// a link adds, such as ".llvm.N", does not count, and nor does ".__uniq.N" behind a file. If
// several records have one key, only one with the very same name is safe to use; an Index can do
// better.
//
// A key cannot follow `signature` or `renumber`, which depend on what other names there are.
//
// A key is the same in every process of one release, for the same rules. It may change with the
// next.
class CXXREMAP_EXPORT Key {
 public:
  // Takes "[file;]symbol[suffixes]", in time linear in its length. Safe on any thread.
  Key(const Rules& rules, std::string_view name);

  // The 128 bits. Either half serves as a hash.
  uint64_t high() const { return bits_.first; }
  uint64_t low() const { return bits_.second; }

  friend bool operator==(const Key& a, const Key& b) { return a.bits_ == b.bits_; }
  friend bool operator!=(const Key& a, const Key& b) { return a.bits_ != b.bits_; }
  friend bool operator<(const Key& a, const Key& b) { return a.bits_ < b.bits_; }

 private:
  std::pair<uint64_t, uint64_t> bits_;
};

}  // namespace cxxremap

template <>
struct std::hash<cxxremap::Key> {
  size_t operator()(const cxxremap::Key& key) const noexcept { return key.low(); }
};

#endif  // CXXREMAP_KEY_H_
