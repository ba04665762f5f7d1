#include "remap/formats/instr/memprof.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::instr {
namespace {

template <typename Item>
void AddMissing(const std::vector<Item>& from, std::vector<Item>& to) {
  std::set<Item> known(to.begin(), to.end());
  for (const Item& item : from) {
    if (known.insert(item).second) to.push_back(item);
  }
}

}  // namespace

DataAccesses DataAccesses::Read(Cursor& in, Storage& storage) {
  const uint64_t numbered = in.Word();
  const uint64_t cold = in.Word();
  const auto strings = ReadNameStrings(in.TakePadded(in.Word()), storage);
  if (!strings || numbered > strings->size() || cold != strings->size() - numbered) {
    in.Fail();
    return {};
  }
  const auto numbered_string = [&](uint64_t number) {
    if (number < numbered) return (*strings)[number];
    in.Fail();
    return std::string_view();
  };

  DataAccesses accesses;
  accesses.cold_symbols.assign(strings->end() - static_cast<ptrdiff_t>(cold), strings->end());
  accesses.cold_literal_hashes.resize(in.Count(kWord));
  for (uint64_t& hash : accesses.cold_literal_hashes) hash = in.Word();
  accesses.records.resize(in.Count(3 * kWord));
  for (Record& record : accesses.records) {
    const uint64_t id = in.Word();
    if (in.Read<uint8_t>() != 0) {
      record.literal_hash = id;
    } else {
      record.symbol = numbered_string(id);
    }
    record.count = in.Word();
    record.locations.resize(in.Count(kWord));
    for (auto& [file, line] : record.locations) {
      file = numbered_string(in.Word());
      line = in.Read<uint32_t>();
    }
  }
  return accesses;
}

void DataAccesses::Write(Output& out) const {
  std::vector<std::string_view> strings;
  absl::flat_hash_map<std::string_view, uint64_t> numbers;
  const auto number = [&](std::string_view string) {
    const auto [known, added] = numbers.try_emplace(string, strings.size());
    if (added) strings.push_back(string);
    return known->second;
  };

  Output body;
  body.Word(cold_literal_hashes.size());
  for (const uint64_t hash : cold_literal_hashes) body.Word(hash);
  body.Word(records.size());
  for (const Record& record : records) {
    body.Word(record.symbol.empty() ? record.literal_hash : number(record.symbol));
    body.Write<uint8_t>(record.symbol.empty() ? 1 : 0);
    body.Word(record.count);
    body.Word(record.locations.size());
    for (const auto& [file, line] : record.locations) {
      body.Word(number(file));
      body.Write(line);
    }
  }

  out.Word(strings.size());
  out.Word(cold_symbols.size());
  strings.insert(strings.end(), cold_symbols.begin(), cold_symbols.end());
  WriteNameStrings(strings, out);
  out.Append(body.bytes());
}

void DataAccesses::Rename(const Renaming& renaming) {
  for (Record& record : records) {
    if (!record.symbol.empty()) record.symbol = renaming.NewName(record.symbol);
  }
  for (std::string_view& symbol : cold_symbols) symbol = renaming.NewName(symbol);
}

void DataAccesses::Merge(const DataAccesses& other) {
  std::map<std::pair<std::string_view, uint64_t>, size_t> places;
  for (size_t i = 0; i < records.size(); ++i) {
    places[{records[i].symbol, records[i].literal_hash}] = i;
  }
  for (const Record& record : other.records) {
    const auto same = places.find({record.symbol, record.literal_hash});
    if (same == places.end()) {
      records.push_back(record);
      continue;
    }
    Record& sum = records[same->second];
    sum.count = llvm::SaturatingAdd(sum.count, record.count);
    AddMissing(record.locations, sum.locations);
  }
  AddMissing(other.cold_symbols, cold_symbols);
  AddMissing(other.cold_literal_hashes, cold_literal_hashes);
}

namespace {

constexpr uint64_t kAllocationCountField = 1;
constexpr size_t kSummaryCounts = 3;

// Adds the stacks of `from`, each function under its new hash, and returns their new ids.
std::vector<Stacks::Id> Import(const Stacks& from, absl::FunctionRef<uint64_t(uint64_t)> new_hash,
                               Stacks& to) {
  std::vector<Stacks::Id> ids = {Stacks::kEmpty};
  for (Stacks::Id id = 1; id < from.end(); ++id) {
    Frame frame = from[id].innermost;
    frame.function = new_hash(frame.function);
    ids.push_back(to.Push(ids[from[id].caller], frame));
  }
  return ids;
}

// Allocations are kept side by side, as the compiler weighs each. A call site is listed once.
void AddRecord(const MemProf::Record& from, const std::vector<Stacks::Id>& ids,
               absl::FunctionRef<uint64_t(uint64_t)> new_hash, MemProf::Record& to) {
  for (const MemProf::Allocation& allocation : from.allocations) {
    to.allocations.push_back({ids[allocation.stack], allocation.statistics});
  }
  absl::flat_hash_map<Stacks::Id, size_t> known;
  for (size_t i = 0; i < to.call_sites.size(); ++i) known.emplace(to.call_sites[i].stack, i);
  for (const MemProf::CallSite& site : from.call_sites) {
    const auto same = known.find(ids[site.stack]);
    if (same == known.end()) to.call_sites.push_back({ids[site.stack], {}});
    std::vector<uint64_t>& callees =
        (same == known.end() ? to.call_sites.back() : to.call_sites[same->second]).callees;
    for (const uint64_t callee : site.callees) callees.push_back(new_hash(callee));
    if (same == known.end()) continue;
    llvm::sort(callees);
    callees.erase(llvm::unique(callees), callees.end());
  }
}

void AddRecords(const MemProf& from, absl::FunctionRef<uint64_t(uint64_t)> new_hash, MemProf& to) {
  const std::vector<Stacks::Id> ids = Import(from.stacks, new_hash, to.stacks);
  for (const auto& [function, record] : from.records) {
    AddRecord(record, ids, new_hash, to.records[new_hash(function)]);
  }
}

}  // namespace

Stacks::Id Stacks::Push(Id caller, const Frame& frame) {
  const auto [known, added] = ids_.try_emplace({caller, frame.fields()}, end());
  if (added) stacks_.push_back({frame, caller, stacks_[caller].depth + 1});
  return known->second;
}

uint64_t MemProf::Weight(const Record& record) const {
  const bool counted = !schema.empty() && schema.front() == kAllocationCountField;
  uint64_t weight = 0;
  for (const Allocation& allocation : record.allocations) {
    weight += counted ? Cursor(allocation.statistics).Read<uint32_t>() : 1;
  }
  return weight;
}

void MemProf::Rename(const Renaming& renaming) {
  MemProf renamed;
  AddRecords(*this, [&](uint64_t hash) { return renaming.NewHash(hash); }, renamed);
  stacks = std::move(renamed.stacks);
  records = std::move(renamed.records);
  if (data_accesses) data_accesses->Rename(renaming);
}

void MemProf::ForEachText(absl::FunctionRef<void(std::string_view&)> visit) {
  for (auto& [function, record] : records) {
    for (Allocation& allocation : record.allocations) visit(allocation.statistics);
  }
  if (!data_accesses) return;
  for (DataAccesses::Record& record : data_accesses->records) {
    visit(record.symbol);
    for (auto& [file, line] : record.locations) visit(file);
  }
  llvm::for_each(data_accesses->cold_symbols, visit);
}

absl::Status MemProf::Merge(const MemProf& other) {
  if (version != other.version || schema != other.schema ||
      summary.size() != other.summary.size()) {
    return absl::InvalidArgumentError(
        "their MemProf data differ in version or fields; make both with the same "
        "`llvm-profdata merge --memprof-version`");
  }
  for (size_t i = 0; i < summary.size(); ++i) {
    summary[i] = i < kSummaryCounts ? llvm::SaturatingAdd(summary[i], other.summary[i])
                                    : std::max(summary[i], other.summary[i]);
  }
  AddRecords(other, [](uint64_t hash) { return hash; }, *this);
  if (other.data_accesses) {
    (data_accesses ? *data_accesses : data_accesses.emplace()).Merge(*other.data_accesses);
  }
  return absl::OkStatus();
}

}  // namespace cxxremap::instr
