// The .gcda files that a program built with -fprofile-generate writes.

#ifndef REMAP_FORMATS_GCDA_COUNTS_H_
#define REMAP_FORMATS_GCDA_COUNTS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "remap/formats/gcda/counters.h"
#include "remap/formats/gcda/gcov_file.h"

namespace cxxremap::gcov {

struct Record {
  FunctionId id;
  CountersByKind counters;

  // The file has none of these. naming.h finds them: see NotedFunction.
  std::string name = {};
  uint32_t counted_arcs = 0;
  bool is_listed = false;  // By the notes of its own object.
};

// Visits the ident of each function that the record's indirect calls reached, and how often.
void ForEachCallTarget(const Record& record, absl::FunctionRef<void(uint64_t, uint64_t)> visit);

// Of one object. An inline function has a record in each object that uses it.
struct Counts {
  // "a" for "lib/a.gcda" or "#b#lib#a.gcda".
  std::string_view BaseName() const;

  // GCC counts a function that it can inline even if another object defines it, as with an `extern
  // template` such as std::string, or a C99 `inline`. But under -ftest-coverage it skips those
  // (tree_profiling() in gcc/tree-profile.cc), so no notes list them, though -fprofile-use asks.
  bool IsExternal(const Record& record) const { return has_notes && !record.is_listed; }

  ObjectPath path;
  Header header;
  uint32_t runs = 0;
  uint32_t sum_max = 0;  // The whole program's largest counter, summed over the runs.
  std::vector<Record> records;

  bool has_notes = false;        // Those of this very object were found, so `is_listed` is known.
  bool lies_with_notes = false;  // Its folder is a build's, and not one for profiles alone.
};

// Reads one file, or all that a folder has.
absl::StatusOr<std::vector<Counts>> ReadCounts(const Input& input);

std::string Encode(const Counts& counts);

// Of all the functions' ids. The instrumented program adds to a file only if this is its own.
uint32_t ChecksumOf(const Counts& counts);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_COUNTS_H_
