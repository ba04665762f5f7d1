// A function's counters, and how two runs of it add up.

#ifndef REMAP_FORMATS_GCDA_COUNTERS_H_
#define REMAP_FORMATS_GCDA_COUNTERS_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace cxxremap::gcov {

// In the order of gcc/gcov-counter.def. The kinds after these hold bits.
enum class CounterKind : uint8_t {
  kArcs,
  kInterval,
  kPowerOfTwo,
  kTopValues,
  kCallTargets,  // The values are idents.
  kAverage,
  kBits,
  kFirstRun,  // The function's place in the order of first calls, or 0.
};

// The most frequent values at one place in the code.
struct ValueSite {
  int64_t total = 0;  // Negated if values were pushed out.
  std::vector<std::pair<uint64_t, uint64_t>> counts;
};

// All of one kind.
struct Counters {
  uint32_t size = 0;             // Of `values`, which may be left empty if all are zero.
  std::vector<uint64_t> values;  // These two are for the kinds that do not HaveSites().
  std::vector<ValueSite> sites;
};

using CountersByKind = std::map<CounterKind, Counters>;

inline bool HaveSites(CounterKind kind) {
  return kind == CounterKind::kTopValues || kind == CounterKind::kCallTargets;
}

// Where the two have different numbers of some kind, `sum` keeps its own.
void Add(const CountersByKind& added, CountersByKind& sum);

// As if the runs had been made `weight` times.
void Scale(uint64_t weight, CountersByKind& counters);

// The sum of the arcs' counters.
uint64_t WeightOf(const CountersByKind& counters);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_COUNTERS_H_
