// The .gcno files of -ftest-coverage, which say what each number in a .gcda file stands for.

#ifndef REMAP_FORMATS_GCDA_NOTES_H_
#define REMAP_FORMATS_GCDA_NOTES_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/gcda/counters.h"
#include "remap/formats/gcda/gcov_file.h"

namespace cxxremap::gcov {

struct NotedFunction {
  bool is_local() const { return name != symbol; }

  std::string name;  // The symbol, or LocalName().
  std::string symbol;
  std::string file;
  bool is_in_header = false;  // `file` is neither the source nor another one that it includes.
  uint32_t line = 0;
  FunctionId id;

  // A hash of which arcs have a counter, never zero. GCC chooses them by its guess of their
  // frequency, so one control-flow graph can have counters that mean different things.
  uint32_t counted_arcs = 0;

  // The notes do not say where values are profiled. The instrumented object does, if it is at hand.
  // Otherwise there is only a generous bound, from the numbers of blocks and lines.
  std::optional<ValueSizes> value_sizes;
  uint32_t most_sites = 0;
};

// Of one object.
struct Notes {
  std::string SourcePath() const;  // `source`, from `directory`.

  ObjectPath path;
  Header header;
  std::string directory;  // Where the compiler ran.
  std::string source;     // The file that was compiled, as far as the functions show it.
  std::vector<NotedFunction> functions;

  std::string object_file;  // The one beside the notes, or empty.
  std::filesystem::file_time_type written;
};

// Reads one file, or all that a folder has.
absl::StatusOr<std::vector<Notes>> ReadNotes(const Input& input);

// "SOURCE;symbol". A source that another includes, as in a unity build, stands for itself. GCC
// names a file's initializer after the file's first public symbol, which would tie its counts to
// that symbol.
std::string LocalName(std::string_view source, std::string_view symbol);

// What the resolver compares. `counted_arcs` is zero where it is not known.
inline uint64_t BodyHashOf(uint32_t cfg_checksum, uint32_t counted_arcs) {
  return uint64_t{counted_arcs} << 32 | cfg_checksum;
}

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_NOTES_H_
