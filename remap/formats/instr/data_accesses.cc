#include "remap/formats/instr/data_accesses.h"

#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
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

}  // namespace cxxremap::instr
