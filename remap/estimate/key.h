#ifndef REMAP_ESTIMATE_KEY_H_
#define REMAP_ESTIMATE_KEY_H_

#include <cstdint>

namespace cxxremap::estimate {

// A hash of whatever tells something apart. It is the same in every run, and so are the estimates.
using Key = uint64_t;

template <typename... Parts>
Key KeyOf(Parts... parts) {
  Key key = sizeof...(parts);
  ((key = (key * 0xD6E8FEB86659FD93 + static_cast<uint64_t>(parts)) * 0x9E3779B97F4A7C15,
    key ^= key >> 29),
   ...);
  return key;
}

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_KEY_H_
