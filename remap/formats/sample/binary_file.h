#ifndef REMAP_FORMATS_SAMPLE_BINARY_FILE_H_
#define REMAP_FORMATS_SAMPLE_BINARY_FILE_H_

// Reads the tables of a binary sample profile, and its functions one at a time.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "remap/formats/sample/samples.h"
#include "remap/support/bytes.h"
#include "remap/support/input.h"

namespace cxxremap {

// A binary or extended binary sample profile whose functions are decoded only on request.
class BinarySampleFile {
 public:
  // Where an extended binary profile has one function, or one calling context.
  struct Entry {
    uint64_t index;  // Among the contexts if the profile has those, or else among the names.
    std::string_view bytes;
  };

  // Reads all but the functions and the symbol list.
  static absl::StatusOr<BinarySampleFile> Open(const Input& input);

  // The profile without its functions and symbol list.
  const Samples& header() const { return header_; }
  const std::vector<uint64_t>& summary() const { return summary_; }
  const std::vector<SampleName>& names() const { return names_; }
  const std::vector<std::string_view>& symbol_list() const { return symbol_list_; }

  // Empty if the file has no table of offsets.
  const std::vector<Entry>& entries() const { return entries_; }
  Context ContextOf(const Entry& entry) const;

  absl::StatusOr<Samples> ReadAll() const;
  absl::StatusOr<Samples> Read(const std::vector<const Entry*>& entries) const;

 private:
  class SectionReader;
  class FunctionReader;

  std::string file_;
  Samples header_;
  std::vector<uint64_t> summary_;
  std::vector<SampleName> names_;
  std::vector<Context> contexts_;
  std::vector<std::string_view> symbol_list_;
  std::vector<std::string_view> function_sections_;
  std::vector<Entry> entries_;
  absl::flat_hash_map<uint64_t, std::string_view> metadata_;  // By an entry's index.
  uint64_t metadata_flags_ = 0;
};

}  // namespace cxxremap

#endif  // REMAP_FORMATS_SAMPLE_BINARY_FILE_H_
