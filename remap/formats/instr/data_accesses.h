#ifndef REMAP_FORMATS_INSTR_DATA_ACCESSES_H_
#define REMAP_FORMATS_INSTR_DATA_ACCESSES_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "remap/formats/instr/bytes.h"
#include "remap/formats/instr/sections.h"
#include "remap/formats/profile.h"

namespace cxxremap::instr {

// How often static data was touched: the last part of a MemProf section.
struct DataAccesses {
  using Location = std::pair<std::string_view, uint32_t>;  // File and line.

  struct Record {
    std::string_view symbol;    // Empty for a string literal,
    uint64_t literal_hash = 0;  // which is known by the hash of its text.
    uint64_t count = 0;
    std::vector<Location> locations;
  };

  // Fails `in` on damage.
  static DataAccesses Read(Cursor& in, Storage& storage);
  void Write(Output& out) const;

  void Rename(const Renaming& renaming);
  void Merge(const DataAccesses& other);

  std::vector<Record> records;
  std::vector<std::string_view> cold_symbols;
  std::vector<uint64_t> cold_literal_hashes;
};

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_DATA_ACCESSES_H_
