// A function's counters: how two runs add up, and how they are made safe for a changed function.

#ifndef REMAP_FORMATS_GCDA_COUNTERS_H_
#define REMAP_FORMATS_GCDA_COUNTERS_H_

#include <array>
#include <cstddef>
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

// A sum may have to spell out empty sites, so this keeps a small file from making a huge one.
inline constexpr uint32_t kMostEmptySites = 1 << 14;

// All of one kind.
struct Counters {
  uint32_t size = 0;  // How many values or sites there are. Those beyond the vector's end are zero.
  std::vector<uint64_t> values;
  std::vector<ValueSite> sites;  // Instead, for the kinds that HaveSites().
};

using CountersByKind = std::map<CounterKind, Counters>;

inline bool HaveSites(CounterKind kind) {
  return kind == CounterKind::kTopValues || kind == CounterKind::kCallTargets;
}

// The Counters::size that a function has of each kind, up to kFirstRun.
using ValueSizes = std::array<uint32_t, static_cast<size_t>(CounterKind::kFirstRun) + 1>;

// These three return false if they had to leave counts out.
//
// Add() keeps only the arcs if the two profile values at different places.
bool Add(const CountersByKind& added, CountersByKind& sum);
bool KeepOnlyArcs(CountersByKind& counters);

// An edit can add a division or an indirect call, and leave the control flow alone. This clears the
// kinds of which the function now has another number.
bool FitValues(const ValueSizes& sizes, CountersByKind& counters);

// GCC reads a site for each indirect call or division that it sees, without checking how many the
// record has (compute_value_histograms() in gcc/profile.cc). Where that number is unknown, this
// adds empty sites, so that the compiler cannot read past the end.
void MakeRoomForSites(uint32_t most_sites, CountersByKind& counters);

// As if the runs had been made `weight` times.
void Scale(uint64_t weight, CountersByKind& counters);

// The sum of the arcs' counters.
uint64_t WeightOf(const CountersByKind& counters);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_COUNTERS_H_
