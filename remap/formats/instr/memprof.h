#ifndef REMAP_FORMATS_INSTR_MEMPROF_H_
#define REMAP_FORMATS_INSTR_MEMPROF_H_

// The heap profile that an indexed profile may carry. It knows functions by their hashes alone.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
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

struct Frame {
  uint64_t function = 0;
  uint32_t line_offset = 0;
  uint32_t column = 0;
  uint8_t inlined = 0;

  auto fields() const { return std::tuple(function, line_offset, column, inlined); }
};

// Call stacks as a tree, so that they take no more room here than in the file. Equal stacks have
// equal ids, and a stack's id is greater than its caller's.
class Stacks {
 public:
  using Id = uint32_t;
  static constexpr Id kEmpty = 0;

  struct Stack {
    Frame innermost;
    Id caller = kEmpty;
    uint32_t depth = 0;
  };

  Id Push(Id caller, const Frame& frame);

  const Stack& operator[](Id id) const { return stacks_[id]; }
  Id end() const { return stacks_.size(); }

 private:
  std::vector<Stack> stacks_ = {Stack()};
  absl::flat_hash_map<std::pair<Id, decltype(Frame().fields())>, Id> ids_;
};

struct MemProf {
  struct Allocation {
    Stacks::Id stack = Stacks::kEmpty;
    std::string_view statistics;  // The fields of `schema`, as stored.
  };

  struct CallSite {
    Stacks::Id stack = Stacks::kEmpty;
    std::vector<uint64_t> callees;
  };

  struct Record {
    std::vector<Allocation> allocations;
    std::vector<CallSite> call_sites;
  };

  // The version of the section that introduced each feature. Version 0 does not store its number.
  static constexpr uint64_t kStackTableVersion = 2;
  static constexpr uint64_t kStackTreeVersion = 3;
  static constexpr uint64_t kCalleesVersion = 4;  // Also the summary and data accesses.

  // How many times the function allocated.
  uint64_t Weight(const Record& record) const;

  void Rename(const Renaming& renaming);

  // Visits each string that points into the input file, so that the caller can replace it with a
  // copy.
  void ForEachText(absl::FunctionRef<void(std::string_view&)> visit);

  // Fails if the other is of another version or has other fields.
  absl::Status Merge(const MemProf& other);

  uint64_t version = 0;
  std::vector<uint64_t> schema;
  std::vector<uint64_t> summary;  // Three numbers of contexts, then three greatest sizes.
  Stacks stacks;
  std::map<uint64_t, Record> records;
  std::optional<DataAccesses> data_accesses;
};

// Leaves `file` at the end of the section. The error is a cause, without the file's name.
absl::StatusOr<MemProf> ReadMemProf(Cursor& file, Storage& storage);
void WriteMemProf(const MemProf& profile, Output& out);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_MEMPROF_H_
