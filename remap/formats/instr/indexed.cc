#include "remap/formats/instr/indexed.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "remap/formats/instr/version.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

constexpr uint64_t kMd5 = 0;

Summary ReadSummary(Cursor& in) {
  constexpr size_t kMaxCountField = 3;
  const uint64_t fields = in.Word();
  const uint64_t cutoffs = in.Word();
  Summary summary;
  summary.max_count = in.Part(fields, kWord).At(kMaxCountField * kWord).Word();
  summary.entries.resize(in.Fits(cutoffs, 3 * kWord));
  for (Summary::Entry& entry : summary.entries) entry = {in.Word(), in.Word(), in.Word()};
  return summary;
}

void ReadIdSection(Cursor& in, Data& data) {
  Cursor ids = in.Part(in.Word());
  ReadBinaryIds(ids, data.binary_ids);
  if (!ids.ok()) in.Fail();
}

void ReadVTableNames(Cursor& in, Data& data) {
  auto names = ReadNameStrings(in.TakePadded(in.Word()), data.storage);
  if (!names) return in.Fail();
  data.vtables = *std::move(names);
}

void ReadTraces(Cursor& in, Data& data) {
  data.traces.resize(in.Count(2 * kWord));
  data.traces_seen = in.Word();
  for (Trace& trace : data.traces) {
    trace.weight = in.Word();
    trace.functions.resize(in.Count(kWord));
    for (uint64_t& function : trace.functions) function = in.Word();
  }
}

// Where each section starts. Zero if the file has none.
struct Offsets {
  uint64_t directory, memprof, binary_ids, traces, vtable_names;
};

// Reads what follows the table of records, which ends at `end`.
absl::Status ReadSections(const Input& input, const Offsets& offsets, size_t end, Data& data) {
  const Cursor file(input.bytes());
  if ((data.flags & kHasMemProf) != 0) {
    Cursor in = file.At(offsets.memprof);
    absl::StatusOr<MemProf> memprof = ReadMemProf(in, data.storage);
    if (!memprof.ok()) return FileError(input.name(), std::string(memprof.status().message()));
    data.memprof = *std::move(memprof);
    end = std::max(end, in.position());
  }
  const auto read = [&](uint64_t offset, void (*reader)(Cursor&, Data&), const std::string& what) {
    if (offset == 0) return absl::OkStatus();
    Cursor in = file.At(offset);
    reader(in, data);
    end = std::max(end, in.position());
    return in.ok() ? absl::OkStatus() : FileError(input.name(), "cut short or damaged in " + what);
  };
  RETURN_IF_ERROR(read(offsets.binary_ids, ReadIdSection, "its binary ids"));
  RETURN_IF_ERROR(read(offsets.vtable_names, ReadVTableNames, "its vtable names"));
  if ((data.flags & kTemporal) != 0) {
    RETURN_IF_ERROR(read(offsets.traces, ReadTraces, "its temporal traces"));
  }
  const std::string_view junk = WithoutPadding(input.bytes().substr(end));
  return junk.empty() ? absl::OkStatus() : JunkError(input, junk);
}

bool DecodeRecords(const HashTable::Entry& entry, unsigned version,
                   std::vector<InstrRecord>& records, bool& has_uniformity) {
  Cursor in(entry.data);
  do {
    InstrRecord& record = records.emplace_back();
    record.name = entry.key;
    record.name_hash = entry.hash;
    record.body_hash = in.Word();
    record.counters.resize(version == 1 ? in.rest().size() / kWord : in.Count(kWord));
    for (uint64_t& count : record.counters) count = in.Word();
    if (version >= kUniformityVersion) {
      const std::string_view bitmap = in.TakePadded(in.Word());
      record.bitmap.assign(bitmap.begin(), bitmap.end());
      has_uniformity |= !in.TakePadded(in.Word()).empty();
    } else if (version >= kBitmapVersion) {
      record.bitmap.resize(in.Count(kWord));
      for (uint8_t& byte : record.bitmap) byte = in.Word();
    }
    if (version >= kValuesVersion) ReadValueSites(in, record);
    for (std::vector<ValueSite>& sites : record.value_sites) llvm::for_each(sites, SortByCount);
    if (record.counters.empty()) return false;
  } while (!in.rest().empty());
  return in.ok();
}

}  // namespace

bool IsIndexed(std::string_view bytes) { return Cursor(bytes).Word() == kIndexedMagic; }

absl::StatusOr<IndexedFile> IndexedFile::Open(const Input& input) {
  Cursor in = Cursor(input.bytes()).At(kWord);
  const uint64_t version_and_flags = in.Word();
  const unsigned version = version_and_flags & kVersionMask;
  if (in.ok()) RETURN_IF_ERROR(CheckReadable(version, input.name()));
  Data data;
  data.file = input.name();
  data.flags = version_and_flags & ~kVersionMask;
  data.versions = {version};
  if (version < kMemProfVersion) data.flags &= ~kHasMemProf;
  if (version < kTracesVersion) data.flags &= ~kTemporal;

  in.Word();  // Unused.
  if (in.Word() != kMd5) return FileError(input.name(), "damaged: its names are not hashed by MD5");
  const auto since = [&](unsigned first) { return version >= first ? in.Word() : 0; };
  const Offsets offsets = {in.Word(), since(kMemProfVersion), since(kBinaryIdsVersion),
                           since(kTracesVersion), since(kVTablesVersion)};
  const size_t header_end = in.position();
  if (version >= kSummaryVersion) {
    ReadSummary(in);
    if ((data.flags & kContextSensitive) != 0) ReadSummary(in);
  }
  if (!in.ok()) return FileError(input.name(), "cut short or damaged in its header");

  const HashTable table(input.bytes(), in.position(), offsets.directory);
  if (!table.ok()) return FileError(input.name(), "cut short or damaged in its table of functions");
  RETURN_IF_ERROR(ReadSections(input, offsets, table.end(), data));
  return IndexedFile(std::move(data), input.bytes().substr(header_end, in.position() - header_end),
                     table);
}

bool IndexedFile::Decode(const HashTable::Entry& entry, std::vector<InstrRecord>& records) const {
  bool has_uniformity = false;
  return DecodeRecords(entry, version(), records, has_uniformity);
}

absl::StatusOr<Data> IndexedFile::ReadAll() && {
  ReserveOnLargePages(data_.records, table_.size());
  data_.names_unchecked = true;
  bool has_uniformity = false;
  const bool sound = table_.ForEach([&](const HashTable::Entry& entry) {
    return !entry.key.empty() && DecodeRecords(entry, version(), data_.records, has_uniformity);
  });
  if (!sound) return FileError(data_.file, "damaged in its records");
  // The file's own summary vouches for a huge count that weighted merging made.
  uint64_t known_max = 0;
  for (Cursor in(summaries_); !in.AtEnd();)
    known_max = std::max(known_max, ReadSummary(in).max_count);
  for (const InstrRecord& record : data_.records) {
    const bool summarised = !IsMarker(record) && ((data_.flags & kContextSensitive) != 0 ||
                                                  (record.body_hash & kContextSensitiveHash) == 0);
    if (summarised) RETURN_IF_ERROR(CheckCounters(record, known_max, data_.file));
  }
  if (has_uniformity) data_.Warn(kUniformityLeftOut);
  for (const std::string_view name : data_.vtables) data_.AddName(name);
  return std::move(data_);
}

namespace {

// The compiler judges what is hot by this.
void WriteSummary(const Data& data, bool context_sensitive, Output& out) {
  llvm::InstrProfSummaryBuilder builder(llvm::ProfileSummaryBuilder::DefaultCutoffs);
  llvm::InstrProfRecord counters;
  for (const InstrRecord& record : data.records) {
    // LLVM goes by this bit even in a front-end profile, where it is chance.
    if (((record.body_hash & kContextSensitiveHash) != 0) != context_sensitive) continue;
    counters.Counts = record.counters;
    builder.addRecord(counters);
  }
  const std::unique_ptr<llvm::ProfileSummary> summary = builder.getSummary();
  const std::initializer_list<uint64_t> fields = {
      summary->getNumFunctions(), summary->getNumCounts(),        summary->getMaxFunctionCount(),
      summary->getMaxCount(),     summary->getMaxInternalCount(), summary->getTotalCount()};
  out.Word(fields.size());
  out.Word(summary->getDetailedSummary().size());
  for (const uint64_t field : fields) out.Word(field);
  for (const llvm::ProfileSummaryEntry& entry : summary->getDetailedSummary()) {
    out.Word(entry.Cutoff);
    out.Word(entry.MinCount);
    out.Word(entry.NumCounts);
  }
}

void WriteRecord(const InstrRecord& record, unsigned version, Output& out) {
  out.Word(record.body_hash);
  out.Word(record.counters.size());
  for (const uint64_t count : record.counters) out.Word(count);
  if (version >= kUniformityVersion) {
    out.SizedAndPadded(llvm::toStringRef(record.bitmap));
    out.Word(0);  // No block is marked as uniform.
  } else if (version >= kBitmapVersion) {
    out.Word(record.bitmap.size());
    for (const uint8_t byte : record.bitmap) out.Word(byte);
  }
  WriteValueSites(record, out);
}

// The records of one name share an entry.
uint64_t WriteRecords(const std::vector<InstrRecord>& records, unsigned version, Output& out) {
  std::vector<uint64_t> hashes;
  std::vector<size_t> starts;
  for (size_t i = 0; i < records.size(); ++i) {
    if (i > 0 && hashes.back() == records[i].name_hash && records[i - 1].name == records[i].name) {
      continue;
    }
    hashes.push_back(records[i].name_hash);
    starts.push_back(i);
  }
  starts.push_back(records.size());

  const auto prefetch = [&](llvm::ArrayRef<size_t> entries) {
    for (const size_t entry : entries) {
      const InstrRecord& record = records[starts[entry]];
      PrefetchText(record.name);
      Prefetch(record.counters.data());
      Prefetch(record.value_sites[InstrRecord::kCallTargets].data());
      Prefetch(&record.value_sites.back());
      Prefetch(&hashes[entry]);
    }
  };
  const auto write = [&](size_t entry) {
    const std::string_view name = records[starts[entry]].name;
    out.Word(name.size());
    const size_t data_size = out.Reserve();
    out.Append(name);
    const size_t start = out.position();
    for (size_t i = starts[entry]; i < starts[entry + 1]; ++i)
      WriteRecord(records[i], version, out);
    out.Patch(data_size, out.position() - start);
  };
  return WriteHashTable(hashes, out, write, prefetch);
}

void WriteTraces(const Data& data, Output& out) {
  out.Word(data.traces.size());
  out.Word(data.traces_seen);
  for (const Trace& trace : data.traces) {
    out.Word(trace.weight);
    out.Word(trace.functions.size());
    for (const uint64_t function : trace.functions) out.Word(function);
  }
}

// Generous, since memory that is reserved and never touched costs nothing.
size_t LikelySize(const Data& data) {
  constexpr size_t kBesides = 192;
  size_t size = 0;
  for (const InstrRecord& record : data.records) size += kBesides + record.counters.size() * kWord;
  for (const auto& [hash, name] : data.names) size += name.size();
  return size;
}

}  // namespace

std::string EncodeSummaries(const Data& data) {
  if (data.summaries) return *data.summaries;
  Output out;
  WriteSummary(data, /*context_sensitive=*/false, out);
  if ((data.flags & kContextSensitive) != 0) WriteSummary(data, /*context_sensitive=*/true, out);
  return std::move(out.bytes());
}

Summary::Entry Summary::At(uint64_t cutoff) const {
  for (const Entry& entry : entries) {
    if (entry.cutoff >= cutoff) return entry;
  }
  return {};
}

Summary SummaryOf(const Data& data) {
  const std::string bytes = EncodeSummaries(data);
  Cursor in(bytes);
  return ReadSummary(in);
}

std::string EncodeIndexed(const Data& data, unsigned version) {
  Output out;
  ReserveOnLargePages(out.bytes(), LikelySize(data));
  out.Word(kIndexedMagic);
  out.Word(data.flags | version);
  out.Word(0);  // Unused.
  out.Word(0);  // Names are hashed by MD5.
  const auto since = [&](unsigned first) { return version >= first ? out.Reserve() : 0; };
  const size_t directory = out.Reserve();
  const size_t memprof = since(kMemProfVersion);
  const size_t binary_ids = since(kBinaryIdsVersion);
  const size_t traces = since(kTracesVersion);
  const size_t vtable_names = since(kVTablesVersion);

  out.Append(EncodeSummaries(data));
  out.Patch(directory, WriteRecords(data.records, version, out));
  if (data.memprof) {
    out.Patch(memprof, out.position());
    WriteMemProf(*data.memprof, out);
  }
  if (binary_ids != 0) {
    out.Patch(binary_ids, out.position());
    const size_t size = out.Reserve();
    for (const std::string_view id : data.binary_ids) out.SizedAndPadded(id);
    out.PatchSize(size);
  }
  if (vtable_names != 0) {
    out.Patch(vtable_names, out.position());
    WriteNameStrings(data.vtables, out);
  }
  if ((data.flags & kTemporal) != 0) {
    out.Patch(traces, out.position());
    WriteTraces(data, out);
  }
  return std::move(out.bytes());
}

}  // namespace cxxremap::instr
