#ifndef CXXREMAP_INSTR_RECORD_H_
#define CXXREMAP_INSTR_RECORD_H_

// The counts that an instrumentation profile holds for one function.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace cxxremap {

// How often a place in the code saw one value. A call target or a vtable is the NameHash() of its
// name, or 0 if it was not instrumented.
struct ValueCount {
  uint64_t value = 0;
  uint64_t count = 0;
};

// The values seen at one place, the most frequent first.
using ValueSite = std::vector<ValueCount>;

// What an instrumentation profile knows about one body of one function.
struct InstrRecord {
  // Positions in `value_sites`.
  static constexpr size_t kCallTargets = 0;
  static constexpr size_t kMemOpSizes = 1;
  static constexpr size_t kVTables = 2;

  std::string_view name;
  uint64_t name_hash = 0;  // NameHash(name).
  uint64_t body_hash = 0;  // The compiler's hash of the function's control flow.
  std::vector<uint64_t> counters;
  std::vector<uint8_t> bitmap;  // MC/DC test vectors.
  std::array<std::vector<ValueSite>, 3> value_sites;
};

}  // namespace cxxremap

#endif  // CXXREMAP_INSTR_RECORD_H_
