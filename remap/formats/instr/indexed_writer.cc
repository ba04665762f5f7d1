#include <memory>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "remap/formats/instr/indexed.h"
#include "remap/formats/instr/version.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"

namespace cxxremap::instr {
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
