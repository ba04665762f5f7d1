#ifndef REMAP_SUPPORT_PREFETCH_H_
#define REMAP_SUPPORT_PREFETCH_H_

// Starts loading memory into the cache before a loop needs it.

#include <cstddef>
#include <string_view>

namespace cxxremap {

// How many items ahead a loop should prefetch, so that each has arrived by its turn.
inline constexpr size_t kPrefetchAhead = 8;

inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Or GCC finds that the caller has no effect, and drops it.
}

// Three cache lines cover most names.
inline void PrefetchText(std::string_view text) {
  Prefetch(text.data());
  Prefetch(text.data() + text.size() / 2);
  Prefetch(text.data() + text.size());
}

}  // namespace cxxremap

#endif  // REMAP_SUPPORT_PREFETCH_H_
