// 128-bit hashes of terms. A lookup makes dozens, so each is two multiplications, inlined. They are
// not cryptographic, and not stable from one release to the next.

#ifndef REMAP_NAMES_ITANIUM_FINGERPRINT_H_
#define REMAP_NAMES_ITANIUM_FINGERPRINT_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "remap/names/itanium/inlining.h"

namespace cxxremap {

struct Fingerprint {
  uint64_t low;
  uint64_t high;

  uint64_t Folded() const { return low ^ high; }

  friend bool operator==(Fingerprint a, Fingerprint b) {
    return ((a.low ^ b.low) | (a.high ^ b.high)) == 0;
  }
  friend bool operator!=(Fingerprint a, Fingerprint b) { return !(a == b); }
  friend Fingerprint operator+(Fingerprint a, Fingerprint b) {
    return {a.low + b.low, a.high + b.high};
  }
  friend Fingerprint operator-(Fingerprint a, Fingerprint b) {
    return {a.low - b.low, a.high - b.high};
  }

  template <typename State>
  friend State AbslHashValue(State state, Fingerprint fingerprint) {
    return State::combine(static_cast<State&&>(state), fingerprint.Folded());
  }
};

// For hash tables on the hot path, which need not mix it again.
struct FoldedHash {
  size_t operator()(Fingerprint fingerprint) const { return fingerprint.Folded(); }
};

inline constexpr Fingerprint kNoFingerprint = {0, 0};

CXXREMAP_ALWAYS_INLINE inline Fingerprint FoldProducts(__uint128_t p, __uint128_t q) {
  return {static_cast<uint64_t>(p) ^ static_cast<uint64_t>(q >> 64),
          static_cast<uint64_t>(q) ^ static_cast<uint64_t>(p >> 64)};
}

// Hashes an ordered pair. Different domains give unrelated results.
CXXREMAP_ALWAYS_INLINE inline Fingerprint Mix(uint64_t domain, Fingerprint a, Fingerprint b) {
  const uint64_t seed = (domain + 1) * 0x9E3779B97F4A7C15;
  return FoldProducts(
      __uint128_t{a.low ^ seed} * (b.high ^ 0xC2B2AE3D27D4EB4F),
      __uint128_t{a.high ^ seed ^ 0x8EBC6AF09C88C6E3} * (b.low ^ 0xD6E8FEB86659FD93));
}

// A cheaper Mix(), for inputs that are hashes already. Those need only small constants, which fit
// in an instruction.
CXXREMAP_ALWAYS_INLINE inline Fingerprint MixHashes(uint8_t domain, Fingerprint a, Fingerprint b) {
  const uint64_t seed = 0x4F1BBC00 + domain;
  return FoldProducts(__uint128_t{a.low ^ seed} * (b.high ^ 0x27D4EB4F),
                      __uint128_t{a.high ^ 0x1C88C6E3} * (b.low ^ 0x6659FD93));
}

// How many bytes HashPadded() may read past the end of its text.
inline constexpr size_t kTextPadding = 32;

// Reads whole blocks and masks off the excess, because a branch on an identifier's length would
// be mispredicted more often than not.
CXXREMAP_ALWAYS_INLINE inline Fingerprint HashPadded(uint64_t domain, std::string_view text) {
  static constexpr uint64_t kAll = ~uint64_t{0};
  alignas(64) static constexpr uint64_t kMasks[8] = {kAll, kAll, kAll, kAll, 0, 0, 0, 0};
  const auto load = [](const char* bytes, size_t index) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
  };

  const char* block = text.data();
  size_t left = text.size();
  Fingerprint state = {0, left * 0xA0761D6478BD642F};
  for (; left > kTextPadding; left -= kTextPadding, block += kTextPadding) {
    state = Mix(domain, state,
                Mix(domain, {load(block, 0), load(block, 1)}, {load(block, 2), load(block, 3)}));
  }
  const char* mask = reinterpret_cast<const char*>(kMasks) + kTextPadding - left;
  const auto word = [&](size_t index) { return load(block, index) & load(mask, index); };
  return Mix(domain, {state.low ^ word(0), state.high ^ word(1)}, {word(2), word(3)});
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_FINGERPRINT_H_
