#include "remap/formats/gcda/counters.h"

#include <algorithm>
#include <cstddef>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::gcov {
namespace {

constexpr size_t kMostValuesAtSite = 32;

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

}  // namespace

void Add(const CountersByKind& added, CountersByKind& sum) {
  for (const auto& [kind, counters] : added) {
    const auto [entry, is_first] = sum.try_emplace(kind, counters);
    Counters& own = entry->second;
    if (is_first || own.size != counters.size || own.sites.size() != counters.sites.size())
      continue;
    own.values.resize(std::max(own.values.size(), counters.values.size()));
    for (size_t i = 0; i < counters.values.size(); ++i) {
      own.values[i] = Combine(kind, own.values[i], counters.values[i]);
    }
    for (size_t i = 0; i < own.sites.size(); ++i) AddSite(counters.sites[i], own.sites[i]);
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
