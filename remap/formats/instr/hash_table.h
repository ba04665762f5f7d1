// The chained hash tables inside an indexed profile: buckets of entries, then a directory.

#ifndef REMAP_FORMATS_INSTR_HASH_TABLE_H_
#define REMAP_FORMATS_INSTR_HASH_TABLE_H_

// Reads and writes the chained hash tables inside an indexed profile: buckets of entries, then a
// directory. LLVM's OnDiskHashTable.h has the same format, but its reader checks no bounds.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "llvm/ADT/ArrayRef.h"
#include "remap/formats/instr/bytes.h"

namespace cxxremap::instr {

// Whether each entry gives its key's size. MemProf's table of call stacks does not.
enum class KeySize : uint8_t { kStored, kOneWord };

// A view of one table, which checks bounds as it goes.
class HashTable {
 public:
  struct Entry {
    uint64_t hash = 0;
    std::string_view key;
    std::string_view data;
  };

  // Returns false if the entry is damaged, which ends the walk.
  using Visitor = absl::FunctionRef<bool(const Entry&)>;

  HashTable(std::string_view file, uint64_t entries_offset, uint64_t directory_offset,
            KeySize key_size = KeySize::kStored);

  // Whether the table lies within the file. If not, nothing else may be called.
  bool ok() const { return end_ != 0; }
  size_t end() const { return end_; }
  size_t size() const { return size_; }

  // Both return false if the table is damaged.
  bool ForEach(Visitor visit) const;
  bool ForEachWithHash(uint64_t hash, Visitor visit) const;

 private:
  bool VisitBucket(Cursor& in, Visitor visit) const;

  Cursor entries_;  // At the first bucket, with the file before it.
  KeySize key_size_;
  std::string_view directory_;
  size_t size_ = 0;
  size_t end_ = 0;
};

// Writes a table, and returns the offset of its directory. `write_entry(i)` must write the sizes,
// key and data of the entry for `hashes[i]`. `prefetch` is told of the next few entries before they
// are written. LLVM's OnDiskChainedHashTableGenerator is not used, because it keeps a linked list
// for each bucket, walks them all whenever it grows, and cannot prefetch. It would also order the
// entries of a bucket differently, and so change our output.
uint64_t WriteHashTable(
    const std::vector<uint64_t>& hashes, Output& out, absl::FunctionRef<void(size_t)> write_entry,
    absl::FunctionRef<void(llvm::ArrayRef<size_t>)> prefetch = [](auto) {});

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_HASH_TABLE_H_
