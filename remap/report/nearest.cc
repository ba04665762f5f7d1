#include "remap/report/nearest.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "llvm/ADT/bit.h"

namespace cxxremap {
namespace {

constexpr int kSlotBits = 16;

// Two names are close if they share this much of their runs of three characters.
constexpr double kMinLikeness = 0.5;

// Lists the distinct runs of three characters in one name after another.
class Trigrams {
 public:
  const std::vector<uint32_t>& Of(std::string_view name) {
    ++stamp_;
    slots_.clear();
    uint32_t window = 0;
    for (const unsigned char c : name) {
      window = (window << 8 | c) & 0xFFFFFF;
      const uint32_t slot = window * 0x9E3779B1U >> (32 - kSlotBits);
      if (last_seen_[slot] != stamp_) slots_.push_back(slot);
      last_seen_[slot] = stamp_;
    }
    return slots_;
  }

 private:
  std::vector<uint32_t> last_seen_ = std::vector<uint32_t>(1 << kSlotBits);
  std::vector<uint32_t> slots_;
  uint32_t stamp_ = 0;
};

}  // namespace

std::vector<std::string_view> Nearest(const std::vector<std::string_view>& queries,
                                      const std::vector<std::string_view>& candidates) {
  std::vector<std::string_view> nearest(queries.size());
  const size_t count = std::min(queries.size(), kMaxNearestQueries);
  Trigrams trigrams;
  std::vector<uint32_t> holders(1 << kSlotBits);  // A bit for each query that has the trigram.
  std::vector<size_t> sizes(count);
  for (size_t i = 0; i < count; ++i) {
    const std::vector<uint32_t>& slots = trigrams.Of(queries[i]);
    for (const uint32_t slot : slots) holders[slot] |= uint32_t{1} << i;
    sizes[i] = slots.size();
  }

  std::vector<double> best(count, kMinLikeness);
  for (const std::string_view candidate : candidates) {
    const std::vector<uint32_t>& slots = trigrams.Of(candidate);
    std::array<uint32_t, kMaxNearestQueries> shared = {};
    for (const uint32_t slot : slots) {
      for (uint32_t bits = holders[slot]; bits != 0; bits &= bits - 1) {
        ++shared[llvm::countr_zero(bits)];
      }
    }
    for (size_t i = 0; i < count; ++i) {
      const double likeness = 2.0 * shared[i] / static_cast<double>(sizes[i] + slots.size());
      if (likeness > best[i]) {
        best[i] = likeness;
        nearest[i] = candidate;
      }
    }
  }
  return nearest;
}

}  // namespace cxxremap
