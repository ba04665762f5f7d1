#include "remap/formats/gcda/counters.h"

#include <algorithm>
#include <cstddef>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::gcov {
namespace {

constexpr size_t kMostValuesAtSite = 32;

// MakeRoomForSites() adds at least this many, which tells its work from a function's real sites.
constexpr uint32_t kSpareSites = 64;

constexpr std::array kValueKinds = {CounterKind::kInterval,  CounterKind::kPowerOfTwo,
                                    CounterKind::kTopValues, CounterKind::kCallTargets,
                                    CounterKind::kAverage,   CounterKind::kBits,
                                    CounterKind::kFirstRun};

// GCC's counters are signed.
uint64_t Sum(uint64_t a, uint64_t b) {
  return std::min<uint64_t>(llvm::SaturatingAdd(a, b), INT64_MAX);
}

uint64_t Magnitude(int64_t n) { return n < 0 ? 0 - static_cast<uint64_t>(n) : n; }

uint64_t Combine(CounterKind kind, uint64_t a, uint64_t b) {
  if (kind == CounterKind::kFirstRun) return a == 0 || b == 0 ? a | b : std::min(a, b);
  return kind >= CounterKind::kBits ? a | b : Sum(a, b);
}

void AddSite(const ValueSite& added, ValueSite& sum) {
  std::map<uint64_t, uint64_t> counts(sum.counts.begin(), sum.counts.end());
  for (const auto& [value, count] : added.counts) counts[value] = Sum(counts[value], count);
  sum.counts.assign(counts.begin(), counts.end());
  llvm::sort(sum.counts, [](const auto& a, const auto& b) {
    return std::pair(b.second, a.first) < std::pair(a.second, b.first);
  });

  const bool lost_values = sum.total < 0 || added.total < 0 || counts.size() > kMostValuesAtSite;
  const auto total = static_cast<int64_t>(Sum(Magnitude(sum.total), Magnitude(added.total)));
  sum.total = lost_values ? -total : total;
  sum.counts.resize(std::min(counts.size(), kMostValuesAtSite));
}

bool IsZero(const Counters& counters) {
  return llvm::all_of(counters.values, [](uint64_t value) { return value == 0; }) &&
         llvm::all_of(counters.sites, [](const ValueSite& site) { return site.total == 0; });
}

uint32_t SizeOf(CounterKind kind, const CountersByKind& counters) {
  const auto found = counters.find(kind);
  return found != counters.end() ? found->second.size : 0;
}

// Whether a function with `size` counters of this kind may be the one that these were counted in.
bool MayHaveSize(CounterKind kind, const CountersByKind& counters, uint32_t size) {
  const uint32_t own = SizeOf(kind, counters);
  if (own == size) return true;
  if (!HaveSites(kind) || own < kSpareSites || own < size) return false;
  const std::vector<ValueSite>& sites = counters.at(kind).sites;
  return std::all_of(sites.begin() + std::min<size_t>(size, sites.size()), sites.end(),
                     [](const ValueSite& site) { return site.total == 0; });
}

void AddKind(CounterKind kind, const Counters& added, Counters& sum) {
  sum.size = std::max(sum.size, added.size);
  sum.values.resize(std::max(sum.values.size(), added.values.size()));
  sum.sites.resize(std::max(sum.sites.size(), added.sites.size()));
  for (size_t i = 0; i < added.values.size(); ++i) {
    sum.values[i] = Combine(kind, sum.values[i], added.values[i]);
  }
  for (size_t i = 0; i < added.sites.size(); ++i) AddSite(added.sites[i], sum.sites[i]);
}

}  // namespace

// GCC checks some values against the counts of their blocks, so they cannot be of fewer runs.
bool Add(const CountersByKind& added, CountersByKind& sum) {
  if (SizeOf(CounterKind::kArcs, added) != SizeOf(CounterKind::kArcs, sum)) return false;
  const bool are_alike = llvm::all_of(kValueKinds, [&](CounterKind kind) {
    return MayHaveSize(kind, added, SizeOf(kind, sum)) ||
           MayHaveSize(kind, sum, SizeOf(kind, added));
  });
  for (const auto& [kind, counters] : added) AddKind(kind, counters, sum[kind]);
  return are_alike || KeepOnlyArcs(sum);
}

// Given any other kind, even kFirstRun, GCC goes on to read them all.
bool KeepOnlyArcs(CountersByKind& counters) {
  const auto others = counters.upper_bound(CounterKind::kArcs);
  const bool is_whole =
      std::all_of(others, counters.end(), [](const auto& entry) { return IsZero(entry.second); });
  counters.erase(others, counters.end());
  return is_whole;
}

bool FitValues(const ValueSizes& sizes, CountersByKind& counters) {
  if (counters.count(CounterKind::kFirstRun) == 0) return true;  // It has no values at all.
  bool is_whole = true;
  for (const CounterKind kind : kValueKinds) {
    const uint32_t size = sizes[static_cast<size_t>(kind)];
    if (SizeOf(kind, counters) == size) continue;
    // GCC takes zeros of these two kinds for corruption.
    if (size != 0 && (kind == CounterKind::kInterval || kind == CounterKind::kPowerOfTwo)) {
      return KeepOnlyArcs(counters) && is_whole;
    }
    const bool has_spare_sites = MayHaveSize(kind, counters, size);
    Counters& own = counters[kind];
    if (has_spare_sites) {
      own.sites.resize(std::min<size_t>(size, own.sites.size()));
    } else {
      is_whole &= IsZero(own);
      own = {};
    }
    own.size = size;
  }
  return is_whole;
}

void MakeRoomForSites(uint32_t most_sites, CountersByKind& counters) {
  if (counters.count(CounterKind::kFirstRun) == 0) return;
  for (const CounterKind kind : {CounterKind::kTopValues, CounterKind::kCallTargets}) {
    counters[kind].size =
        std::max(counters[kind].size, std::min(most_sites + kSpareSites, kMostEmptySites));
  }
}

void Scale(uint64_t weight, CountersByKind& counters) {
  const auto times = [&](uint64_t n) { return Sum(llvm::SaturatingMultiply(n, weight), 0); };
  for (auto& [kind, each] : counters) {
    if (kind >= CounterKind::kBits) continue;
    for (uint64_t& value : each.values) value = times(value);
    for (ValueSite& site : each.sites) {
      const auto total = static_cast<int64_t>(times(Magnitude(site.total)));
      site.total = site.total < 0 ? -total : total;
      for (auto& [value, count] : site.counts) count = times(count);
    }
  }
}

uint64_t WeightOf(const CountersByKind& counters) {
  uint64_t weight = 0;
  if (const auto arcs = counters.find(CounterKind::kArcs); arcs != counters.end()) {
    for (const uint64_t count : arcs->second.values) weight = Sum(weight, count);
  }
  return weight;
}

}  // namespace cxxremap::gcov
