#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/instr/version.h"
#include "remap/support/large_pages.h"
#include "remap/support/status.h"

namespace cxxremap::instr {
namespace {

constexpr uint64_t kMd5 = 0;

// Steps over a summary, and returns its largest count.
uint64_t ReadSummary(Cursor& in) {
  constexpr size_t kMaxCountField = 3;
  const uint64_t fields = in.Word();
  const uint64_t cutoffs = in.Word();
  const uint64_t largest = in.Part(fields, kWord).At(kMaxCountField * kWord).Word();
  in.Take(cutoffs, 3 * kWord);
  return largest;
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
  for (Cursor in(summaries_); !in.AtEnd();) known_max = std::max(known_max, ReadSummary(in));
  for (const InstrRecord& record : data_.records) {
    const bool summarised = !IsMarker(record) && ((data_.flags & kContextSensitive) != 0 ||
                                                  (record.body_hash & kContextSensitiveHash) == 0);
    if (summarised) RETURN_IF_ERROR(CheckCounters(record, known_max, data_.file));
  }
  if (has_uniformity) data_.Warn(kUniformityLeftOut);
  for (const std::string_view name : data_.vtables) data_.AddName(name);
  return std::move(data_);
}

}  // namespace cxxremap::instr
