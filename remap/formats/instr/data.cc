#include "remap/formats/instr/data.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "llvm/Support/MD5.h"
#include "llvm/Support/MathExtras.h"
#include "remap/support/large_pages.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

// Counters mean different things on either side of each of these.
constexpr std::array<std::pair<uint64_t, std::string_view>, 5> kCounterLayouts = {{
    {kIrLevel, "IR instrumentation (-fprofile-generate), and the other the front end's"},
    {kEntryFirst, "counters for entry blocks (-pgo-instrument-entry)"},
    {kLoopEntries, "counters for loop entries (-pgo-instrument-loop-entries)"},
    {kByteCoverage, "single-byte coverage in place of counts"},
    {kEntryOnly, "coverage of function entries alone"},
}};

template <typename Item>
void MoveToEnd(std::vector<Item>& from, std::vector<Item>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

bool IsMarker(const InstrRecord& record) { return record.counters.front() > kMaxCount; }

auto Shape(const InstrRecord& record) {
  const auto& [calls, sizes, vtables] = record.value_sites;
  return std::tuple(!IsMarker(record), record.counters.size(), record.bitmap.size(), calls.size(),
                    sizes.size(), vtables.size());
}

// The two have the same Shape().
void Add(const InstrRecord& from, InstrRecord& to) {
  if (IsMarker(to)) {
    to.counters.front() = std::max(to.counters.front(), from.counters.front());
    return;
  }
  for (size_t i = 0; i < to.counters.size(); ++i) {
    to.counters[i] = std::min(llvm::SaturatingAdd(to.counters[i], from.counters[i]), kMaxCount);
  }
  for (size_t i = 0; i < to.bitmap.size(); ++i) to.bitmap[i] |= from.bitmap[i];
  for (size_t kind = 0; kind < to.value_sites.size(); ++kind) {
    for (size_t i = 0; i < to.value_sites[kind].size(); ++i) {
      const ValueSite& more = from.value_sites[kind][i];
      ValueSite& site = to.value_sites[kind][i];
      site.insert(site.end(), more.begin(), more.end());
      CombineValues(site);
    }
  }
}

void SortByHashes(std::vector<InstrRecord>& records) {
  std::vector<std::tuple<uint64_t, uint64_t, size_t>> order;
  order.reserve(records.size());
  for (const InstrRecord& record : records) {
    order.emplace_back(record.name_hash, record.body_hash, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<InstrRecord> sorted;
  ReserveOnLargePages(sorted, records.size());
  for (const auto& [name, body, position] : order) sorted.push_back(std::move(records[position]));
  records = std::move(sorted);
}

}  // namespace

uint64_t Weight(const InstrRecord& record) {
  uint64_t weight = 0;
  if (IsMarker(record)) return weight;
  for (const uint64_t count : record.counters) weight = llvm::SaturatingAdd(weight, count);
  return weight;
}

void SortByCount(ValueSite& site) {
  if (std::is_sorted(site.begin(), site.end(), [](auto a, auto b) { return a.count > b.count; })) {
    return;
  }
  std::multimap<uint64_t, ValueCount, std::greater<>> by_count;
  for (const ValueCount& seen : site) by_count.emplace(seen.count, seen);
  site.clear();
  for (const auto& [count, seen] : by_count) site.push_back(seen);
}

void CombineValues(ValueSite& site) {
  std::sort(site.begin(), site.end(), [](auto a, auto b) { return a.value < b.value; });
  size_t kept = 0;
  for (const ValueCount seen : site) {
    if (kept > 0 && site[kept - 1].value == seen.value) {
      site[kept - 1].count = llvm::SaturatingAdd(site[kept - 1].count, seen.count);
    } else {
      site[kept++] = seen;
    }
  }
  site.resize(kept);
  SortByCount(site);
}

uint64_t Data::AddName(std::string_view name) {
  const uint64_t hash = llvm::MD5Hash(name);
  names.try_emplace(hash, name);
  return hash;
}

void Data::Warn(std::string_view text) { warnings.push_back((file + ": ").append(text)); }

absl::Status Data::Append(Data other) {
  const auto refuse = [&](const std::string& cause) {
    return FileError(other.file, "cannot be added to " + file + ": " + cause);
  };
  for (const auto& [flag, meaning] : kCounterLayouts) {
    if (other.records.empty()) other.flags = (other.flags & ~flag) | (flags & flag);
    if (records.empty()) flags = (flags & ~flag) | (other.flags & flag);
    if ((flags & flag) != (other.flags & flag)) {
      return refuse(std::string("only one has ").append(meaning));
    }
  }
  if (memprof && other.memprof) {
    const absl::Status merged = memprof->Merge(*other.memprof);
    if (!merged.ok()) return refuse(std::string(merged.message()));
  } else if (other.memprof) {
    memprof = std::move(other.memprof);
  }

  flags |= other.flags;
  versions.merge(other.versions);
  short_digests = std::max(short_digests, other.short_digests);
  traces_seen = llvm::SaturatingAdd(traces_seen, other.traces_seen);
  names.insert(other.names.begin(), other.names.end());
  MoveToEnd(other.records, records);
  MoveToEnd(other.vtables, vtables);
  MoveToEnd(other.binary_ids, binary_ids);
  MoveToEnd(other.traces, traces);
  MoveToEnd(other.warnings, warnings);
  MoveToEnd(other.storage, storage);
  return absl::OkStatus();
}

void Data::Combine() {
  SortByHashes(records);
  size_t kept = 0;
  for (InstrRecord& record : records) {
    InstrRecord* const sum = kept == 0 ? nullptr : &records[kept - 1];
    if (sum == nullptr || sum->name_hash != record.name_hash ||
        sum->body_hash != record.body_hash || sum->name != record.name) {
      if (&records[kept] != &record) records[kept] = std::move(record);
      ++kept;
    } else if (Shape(*sum) == Shape(record)) {
      Add(record, *sum);
    } else {
      // A profile has room for only one.
      Warn("two records of " + std::string(record.name) +
           " have one hash but different numbers of counters or sites; kept the heavier");
      if (std::pair(Weight(record), Shape(record)) > std::pair(Weight(*sum), Shape(*sum))) {
        *sum = std::move(record);
      }
    }
  }
  records.resize(kept);

  for (std::vector<std::string_view>* set : {&vtables, &binary_ids}) {
    std::sort(set->begin(), set->end());
    set->erase(std::unique(set->begin(), set->end()), set->end());
  }
}

}  // namespace cxxremap::instr
