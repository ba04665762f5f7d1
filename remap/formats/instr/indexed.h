// The .profdata files that compilers read: a header, summaries, a hash table of records by name,
// and a section for each further kind of data.

#ifndef REMAP_FORMATS_INSTR_INDEXED_H_
#define REMAP_FORMATS_INSTR_INDEXED_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/instr/hash_table.h"
#include "remap/support/input.h"

namespace cxxremap::instr {

inline constexpr uint64_t kIndexedMagic = 0x8169666f72706cff;  // "\xfflprofi\x81"

bool IsIndexed(std::string_view bytes);

// An indexed profile whose records are decoded only on request. What it yields points into the
// input.
class IndexedFile {
 public:
  // Checks that every section is whole, in time that does not depend on the number of records.
  static absl::StatusOr<IndexedFile> Open(const Input& input);

  unsigned version() const { return *data_.versions.begin(); }

  // All but the records.
  const Data& sections() const { return data_; }

  // The summaries as stored: one, and a second if the profile is context-sensitive.
  std::string_view summaries() const { return summaries_; }

  // Keyed by name.
  const HashTable& table() const { return table_; }

  // Adds the records of one entry of table(). Returns false if they are damaged.
  bool Decode(const HashTable::Entry& entry, std::vector<InstrRecord>& records) const;

  // Decodes every record. The caller must still call Data::CheckNames().
  absl::StatusOr<Data> ReadAll() &&;

 private:
  IndexedFile(Data data, std::string_view summaries, const HashTable& table)
      : data_(std::move(data)), summaries_(summaries), table_(table) {}

  Data data_;
  std::string_view summaries_;
  HashTable table_;
};

// The bytes of an indexed profile. Data::Combine() must have been called.
std::string EncodeIndexed(const Data& data, unsigned version);
std::string EncodeSummaries(const Data& data);

// What clang judges hotness by, as in LLVM's ProfileSummary.
struct Summary {
  // The hottest `counters` counters make up `cutoff` millionths of the profile's total.
  struct Entry {
    uint64_t cutoff = 0;
    uint64_t min_count = 0;
    uint64_t counters = 0;
  };

  // The first entry with at least this cutoff, or zeros.
  Entry At(uint64_t cutoff) const;

  uint64_t max_count = 0;
  std::vector<Entry> entries;
};

// Of the counts that are not context-sensitive.
Summary SummaryOf(const Data& data);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_INDEXED_H_
