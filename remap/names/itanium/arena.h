#ifndef REMAP_NAMES_ITANIUM_ARENA_H_
#define REMAP_NAMES_ITANIUM_ARENA_H_

// The memory that terms live in.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "remap/names/itanium/inlining.h"

namespace cxxremap {

// A bump allocator. LLVM's gives back all but its first slab when it is reset; this one keeps its
// largest, so that a thread that has warmed up allocates nothing even for long names.
class Arena {
 public:
  // Never null, even for no bytes: LLVM constructs its empty arrays there.
  CXXREMAP_ALWAYS_INLINE void* Allocate(size_t bytes) {
    bytes = (bytes + 7) & ~size_t{7};
    if (__builtin_expect(static_cast<size_t>(end_ - next_) <= bytes, 0)) Grow(bytes);
    next_ += bytes;
    return next_ - bytes;
  }

  void Reset() {
    if (blocks_.empty()) return;
    if (block_size_ > kMaxKept) {
      *this = Arena();
      return;
    }
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    next_ = blocks_.back().get();
  }

 private:
  static constexpr size_t kMinBlock = size_t{8} << 10;
  static constexpr size_t kMaxKept = size_t{4} << 20;

  CXXREMAP_NEVER_INLINE void Grow(size_t bytes) {
    block_size_ = std::max({2 * block_size_, kMinBlock, bytes});
    next_ = blocks_.emplace_back(new char[block_size_]).get();
    end_ = next_ + block_size_;
  }

  char* next_ = nullptr;
  char* end_ = nullptr;
  size_t block_size_ = 0;
  std::vector<std::unique_ptr<char[]>> blocks_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_ARENA_H_
