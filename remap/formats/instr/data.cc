#include "remap/formats/instr/data.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "absl/hash/hash.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MathExtras.h"
#include "remap/support/for_each_range.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

constexpr uint32_t kAbsent = HashNumbers::kAbsent;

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

// Counters add up only between records that agree in this.
std::pair<bool, size_t> CounterShape(const InstrRecord& record) {
  return {!IsMarker(record), record.counters.size()};
}

bool SameFunction(const InstrRecord& a, const InstrRecord& b) {
  return a.name_hash == b.name_hash && a.body_hash == b.body_hash && a.name == b.name;
}

// Every target that was not instrumented has the same value. Their sum could outrank the real
// targets, and clang promotes no call past one that it cannot find. So they add up by rank: the
// most frequent of one site with that of the other.
void AddValues(ValueSite& from, ValueSite& to) {
  const auto by_value_then_rank = [](const ValueCount& a, const ValueCount& b) {
    return std::tie(a.value, b.count) < std::tie(b.value, a.count);
  };
  std::sort(from.begin(), from.end(), by_value_then_rank);
  std::sort(to.begin(), to.end(), by_value_then_rank);
  const size_t known = to.size();
  size_t own = 0;
  for (const ValueCount& seen : from) {
    while (own < known && to[own].value < seen.value) ++own;
    if (own < known && to[own].value == seen.value) {
      to[own].count = llvm::SaturatingAdd(seen.count, to[own].count);
      ++own;
    } else {
      to.push_back(seen);
    }
  }
}

// Adds item to item. A build may lack a whole list, as when it does not profile vtables. Returns
// false if both have one and the lengths differ, in which case the longer stays.
template <typename Item, typename AddItem>
bool AddLists(std::vector<Item>& from, std::vector<Item>& to, AddItem add) {
  if (from.size() > to.size()) from.swap(to);
  if (from.size() != to.size()) return from.empty();
  for (size_t i = 0; i < to.size(); ++i) add(from[i], to[i]);
  return true;
}

// The two have the same CounterShape(), and `to` is a record of `sum`.
void Add(InstrRecord& from, InstrRecord& to, Data& sum) {
  if (IsMarker(to)) {
    to.counters.front() = std::max(to.counters.front(), from.counters.front());
    return;
  }
  for (size_t i = 0; i < to.counters.size(); ++i) {
    to.counters[i] = std::min(llvm::SaturatingAdd(to.counters[i], from.counters[i]), kMaxCount);
  }
  bool whole = AddLists(from.bitmap, to.bitmap, [](uint8_t bits, uint8_t& all) { all |= bits; });
  for (size_t kind = 0; kind < to.value_sites.size(); ++kind) {
    whole &= AddLists(from.value_sites[kind], to.value_sites[kind], AddValues);
    llvm::for_each(to.value_sites[kind], SortByCountThenValue);
  }
  if (whole) return;
  sum.Warn("two records of " + std::string(to.name) +
           " have one hash but different numbers of value sites or bitmap bytes; added their "
           "counters, and kept the longer list");
}

void PrefetchRecord(const InstrRecord& record) {
  PrefetchText({reinterpret_cast<const char*>(&record), sizeof record});
}

void PrefetchParts(const InstrRecord& record) {
  PrefetchText(record.name);
  Prefetch(record.counters.data());
  Prefetch(record.value_sites[InstrRecord::kCallTargets].data());
}

void RemoveRepeats(std::vector<std::string_view>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

// Offers each record to `absorb(record, last_one_kept)`, and keeps it unless that returns true.
template <typename Absorb>
void AbsorbNeighbours(std::vector<InstrRecord>& records, Absorb absorb) {
  size_t kept = 0;
  for (InstrRecord& record : records) {
    if (kept > 0 && SameFunction(record, records[kept - 1]) && absorb(record, records[kept - 1])) {
      continue;
    }
    if (&records[kept] != &record) records[kept] = std::move(record);
    ++kept;
  }
  records.resize(kept);
}

void SortByHashes(std::vector<InstrRecord>& records) {
  std::vector<std::tuple<uint64_t, uint64_t, size_t>> order;
  order.reserve(records.size());
  for (const InstrRecord& record : records) {
    order.emplace_back(record.name_hash, record.body_hash, order.size());
  }
  std::sort(order.begin(), order.end(), [&records](const auto& a, const auto& b) {
    const auto& [a_name, a_body, a_position] = a;
    const auto& [b_name, b_body, b_position] = b;
    if (a_name != b_name || a_body != b_body) return a < b;
    return std::pair(CounterShape(records[a_position]), a_position) <
           std::pair(CounterShape(records[b_position]), b_position);
  });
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

absl::Status CheckCounters(const InstrRecord& record, uint64_t known_max, std::string_view file) {
  const uint64_t largest = *std::max_element(record.counters.begin(), record.counters.end());
  if (largest <= std::max(kMaxPlausibleCount, known_max)) return absl::OkStatus();
  return FileError(file, "damaged: a counter of " + std::string(record.name) + " is " +
                             std::to_string(largest) +
                             ", more than any run can count; leave this file out");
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

void SortByCountThenValue(ValueSite& site) {
  std::sort(site.begin(), site.end(), [](const ValueCount& a, const ValueCount& b) {
    return std::tie(b.count, a.value) < std::tie(a.count, b.value);
  });
}

uint64_t Data::AddName(std::string_view name) {
  const uint64_t hash = llvm::MD5Hash(name);
  names.try_emplace(hash, name);
  return hash;
}

void Data::Warn(std::string_view text) { warnings.push_back((file + ": ").append(text)); }

absl::Status Data::CheckNames(size_t first, std::string_view read_from) {
  std::atomic<bool> sound = true;
  ForEachPosition(records.size() - first, [&](size_t i) {
    if (llvm::MD5Hash(records[first + i].name) != records[first + i].name_hash) sound = false;
  });
  if (names.size() < records.size() / 2) names.reserve(names.size() + records.size());
  for (const InstrRecord& record : llvm::drop_begin(records, first)) {
    names.try_emplace(record.name_hash, record.name);
  }
  return sound ? absl::OkStatus() : FileError(read_from, "damaged in its records");
}

absl::Status Data::Append(Data other, absl::FunctionRef<bool(InstrRecord&)> absorb) {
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
  for (InstrRecord& record : other.records) {
    if (!absorb(record)) records.push_back(std::move(record));
  }
  MoveToEnd(other.vtables, vtables);
  MoveToEnd(other.binary_ids, binary_ids);
  MoveToEnd(other.traces, traces);
  MoveToEnd(other.warnings, warnings);
  MoveToEnd(other.storage, storage);
  return absl::OkStatus();
}

void Data::Combine() {
  RemoveRepeats(vtables);
  RemoveRepeats(binary_ids);
  SortByHashes(records);
  AbsorbNeighbours(records, [this](InstrRecord& record, InstrRecord& sum) {
    if (CounterShape(record) != CounterShape(sum)) return false;
    Add(record, sum, *this);
    return true;
  });
  AbsorbNeighbours(records, [this](InstrRecord& record, InstrRecord& kept) {
    Warn("two records of " + std::string(kept.name) +
         " have one hash but different numbers of counters; kept the heavier");
    if (Weight(record) >= Weight(kept)) kept = std::move(record);
    return true;
  });
}

void Data::Scale(uint64_t weight) {
  const auto scale = [&](uint64_t& count) {
    count = std::min(llvm::SaturatingMultiply(count, weight), kMaxCount);
  };
  for (InstrRecord& record : records) {
    if (IsMarker(record)) continue;
    llvm::for_each(record.counters, scale);
    for (std::vector<ValueSite>& sites : record.value_sites) {
      for (ValueSite& site : sites) {
        for (ValueCount& seen : site) scale(seen.count);
      }
    }
  }
  for (Trace& trace : traces) scale(trace.weight);
  if (memprof) Warn("its weight does not apply to its MemProf data, which lists each allocation");
}

absl::Status RunningSum::Add(Data addend, Keep keep) {
  const Storage storage = std::exchange(addend.storage, {});
  const auto copy = [&](std::string_view& text) { text = keep(text); };
  absl::erase_if(addend.names, [&](const auto& entry) { return sum_.names.contains(entry.first); });
  for (auto& [hash, name] : addend.names) copy(name);
  llvm::for_each(addend.vtables, copy);
  llvm::for_each(addend.binary_ids, copy);
  if (addend.memprof) addend.memprof->ForEachText(copy);

  const size_t first = sum_.records.size();
  const std::string file = addend.file;
  const bool unchecked = addend.names_unchecked;
  const std::vector<uint32_t> positions = Locate(addend.records);
  size_t next = 0;
  RETURN_IF_ERROR(sum_.Append(std::move(addend), [&](InstrRecord& record) {
    // A record is fetched well before its turn, and what it points to a little later.
    if (const size_t far = next + 2 * kPrefetchAhead; far < positions.size()) {
      if (positions[far] != kAbsent) PrefetchRecord(sum_.records[positions[far]]);
      PrefetchParts((&record)[kPrefetchAhead]);
      if (const uint32_t near = positions[next + kPrefetchAhead]; near != kAbsent)
        PrefetchParts(sum_.records[near]);
    }
    const uint32_t position = positions[next++];
    if (position == kAbsent) return false;
    InstrRecord& own = sum_.records[position];
    if (!SameFunction(record, own) || CounterShape(record) != CounterShape(own)) return false;
    instr::Add(record, own, sum_);
    return true;
  }));
  for (InstrRecord& record : llvm::drop_begin(sum_.records, first)) copy(record.name);
  RemoveRepeats(sum_.vtables);
  RemoveRepeats(sum_.binary_ids);
  return unchecked ? sum_.CheckNames(first, file) : absl::OkStatus();
}

std::vector<uint32_t> RunningSum::Locate(const std::vector<InstrRecord>& records) {
  const auto keys_of = [](llvm::ArrayRef<InstrRecord> some) {
    std::vector<uint64_t> keys(some.size());
    llvm::transform(some, keys.begin(), [](const InstrRecord& each) {
      return absl::HashOf(each.name_hash, each.body_hash, CounterShape(each));
    });
    return keys;
  };
  for (const uint32_t number : keys_.Add(keys_of(llvm::ArrayRef(sum_.records).slice(indexed_)))) {
    if (number == positions_.size()) positions_.push_back(indexed_);
    ++indexed_;
  }
  std::vector<uint32_t> found = keys_.Find(keys_of(records));
  for (uint32_t& each : found) each = each != kAbsent ? positions_[each] : kAbsent;
  return found;
}

}  // namespace cxxremap::instr
