#include "remap/formats/gcda/counts.h"

#include <cstddef>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/support/status.h"

namespace cxxremap::gcov {
namespace {

constexpr uint32_t kSummaryTag = 0xa1000000;
constexpr uint32_t kFirstCountersTag = 0x01a10000;
constexpr uint32_t kCountersTagStep = 0x00020000;
constexpr uint32_t kMostKinds = 16;
constexpr uint32_t kCounterSize = sizeof(uint64_t);

// The bytes of one value, or of a site without any: its total, and the number of its values.
uint32_t EmptySize(CounterKind kind) { return HaveSites(kind) ? 2 * kCounterSize : kCounterSize; }

uint32_t TagOf(CounterKind kind) {
  return kFirstCountersTag + static_cast<uint32_t>(kind) * kCountersTagStep;
}

std::optional<CounterKind> KindOf(uint32_t tag) {
  const uint32_t offset = tag - kFirstCountersTag;
  if (offset % kCountersTagStep != 0 || offset / kCountersTagStep >= kMostKinds) return {};
  return static_cast<CounterKind>(offset / kCountersTagStep);
}

// The low word is first in either byte order.
uint64_t ReadCounter(Cursor& in) {
  const uint64_t low = in.Read<uint32_t>();
  return low | uint64_t{in.Read<uint32_t>()} << 32;
}

ValueSite ReadSite(Cursor& in) {
  ValueSite site;
  site.total = static_cast<int64_t>(ReadCounter(in));
  site.counts.resize(in.Fits(ReadCounter(in), size_t{2} * kCounterSize));
  for (auto& [value, count] : site.counts) {
    value = ReadCounter(in);
    count = ReadCounter(in);
  }
  return site;
}

// A negative length stands for that many zeros.
Counters ReadCounters(CounterKind kind, const Header& header, Cursor& in) {
  const int64_t length = int64_t{in.Read<int32_t>()} * header.length_unit();
  Counters counters;
  if (length < 0) {
    if (length % EmptySize(kind) != 0 || length < INT32_MIN) in.Fail();
    counters.size = -length / EmptySize(kind);
    if (HaveSites(kind) && counters.size > kMostEmptySites) in.Fail();
    return counters;
  }
  Cursor values = in.Part(length);
  while (!values.AtEnd() && HaveSites(kind)) counters.sites.push_back(ReadSite(values));
  while (!values.AtEnd()) counters.values.push_back(ReadCounter(values));
  counters.size = counters.values.size() + counters.sites.size();
  if (!values.ok()) in.Fail();
  return counters;
}

void ReadTagged(uint32_t tag, Cursor& in, Counts& counts) {
  if (const std::optional<CounterKind> kind = KindOf(tag)) {
    Counters counters = ReadCounters(*kind, counts.header, in);
    if (counts.records.empty() ||
        !counts.records.back().counters.emplace(*kind, std::move(counters)).second) {
      in.Fail();
    }
    return;
  }
  Cursor fields = in.Part(in.Read<uint32_t>(), counts.header.length_unit());
  if (tag == kSummaryTag) {
    counts.runs = fields.Read<uint32_t>();
    counts.sum_max = fields.Read<uint32_t>();
  } else if (tag != kFunctionTag) {
    fields.Fail();
  } else if (!fields.AtEnd()) {  // An empty one holds the place of a function in another object.
    counts.records.emplace_back().id = FunctionId::Read(fields);
  }
  if (!fields.done()) in.Fail();
}

absl::StatusOr<Counts> ReadOne(const Input& input, const ObjectPath& path) {
  Counts counts;
  counts.path = path;
  Cursor in("");
  ASSIGN_OR_RETURN(counts.header, ReadHeader(input, kCountsMagic, in));
  size_t start = in.position();
  for (uint32_t tag = 0; in.ok(); ReadTagged(tag, in, counts)) {
    start = in.position();
    tag = in.Read<uint32_t>();
    if (tag == 0 && in.done()) return counts;
  }
  return FileError(input.name(),
                   "the .gcda file is cut short or damaged at byte " + std::to_string(start));
}

std::vector<uint64_t> ValuesOf(CounterKind kind, const Counters& counters) {
  std::vector<uint64_t> values = counters.values;
  for (const ValueSite& site : counters.sites) {
    values.insert(values.end(), {static_cast<uint64_t>(site.total), site.counts.size()});
    for (const auto& [value, count] : site.counts) values.insert(values.end(), {value, count});
  }
  const size_t missing = counters.size - counters.values.size() - counters.sites.size();
  values.resize(values.size() + missing * EmptySize(kind) / kCounterSize);
  return values;
}

}  // namespace

void ForEachCallTarget(const Record& record, absl::FunctionRef<void(uint64_t, uint64_t)> visit) {
  const auto calls = record.counters.find(CounterKind::kCallTargets);
  if (calls == record.counters.end()) return;
  for (const ValueSite& site : calls->second.sites) {
    for (const auto& [ident, count] : site.counts) visit(ident, count);
  }
}

std::string_view Counts::BaseName() const {
  return std::string_view(path.object).substr(path.object.find_last_of("/#") + 1);
}

uint32_t ChecksumOf(const Counts& counts) {
  uint32_t crc = 0;
  for (const Record& record : counts.records) {
    crc = Crc(Crc(Crc(crc, record.id.ident), record.id.lineno_checksum), record.id.cfg_checksum);
  }
  return crc;
}

absl::StatusOr<std::vector<Counts>> ReadCounts(const Input& input) {
  std::vector<Counts> all;
  RETURN_IF_ERROR(ForEachObjectFile(input, kCountsExtension,
                                    [&](const Input& file, const ObjectPath& path) -> absl::Status {
                                      ASSIGN_OR_RETURN(all.emplace_back(), ReadOne(file, path));
                                      return absl::OkStatus();
                                    }));
  return all;
}

std::string Encode(const Counts& counts) {
  const Header& header = counts.header;
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  const auto words = [&](auto... each) {
    (llvm::support::endian::write<uint32_t>(out, each, header.order), ...);
  };
  const auto length = [&](size_t size) { return size / header.length_unit(); };

  words(kCountsMagic, header.version, header.stamp);
  if (!header.is_gcc_11()) words(ChecksumOf(counts));
  words(kSummaryTag, length(2 * sizeof(uint32_t)), counts.runs, counts.sum_max);
  for (const Record& record : counts.records) {
    const FunctionId& id = record.id;
    words(kFunctionTag, length(sizeof(id)), id.ident, id.lineno_checksum, id.cfg_checksum);
    for (const auto& [kind, counters] : record.counters) {
      if (counters.sites.empty() &&
          llvm::all_of(counters.values, [](uint64_t value) { return value == 0; })) {
        words(TagOf(kind), 0 - length(size_t{counters.size} * EmptySize(kind)));
        continue;
      }
      const std::vector<uint64_t> values = ValuesOf(kind, counters);
      words(TagOf(kind), length(values.size() * kCounterSize));
      for (const uint64_t value : values) words(value, value >> 32);
    }
  }
  words(0);
  return bytes;
}

}  // namespace cxxremap::gcov
