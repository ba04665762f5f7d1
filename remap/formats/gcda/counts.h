// The .gcda files that a program built with -fprofile-generate writes.

#ifndef REMAP_FORMATS_GCDA_COUNTS_H_
#define REMAP_FORMATS_GCDA_COUNTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/gcda/counters.h"
#include "remap/formats/gcda/gcov_io.h"
#include "remap/formats/gcda/object_files.h"

namespace cxxremap::gcov {

struct Record {
  FunctionId id;
  CountersByKind counters;

  // The file has neither. They are empty until naming.h finds them: see NotedFunction.
  std::string name;
  uint32_t counted_arcs = 0;
};

// Of one object. An inline function has a record in each object that uses it.
struct Counts {
  ObjectPath path;
  Header header;
  uint32_t runs = 0;
  uint32_t sum_max = 0;  // The whole program's largest counter, summed over the runs.
  std::vector<Record> records;
};

// Reads one file, or all that a folder has.
absl::StatusOr<std::vector<Counts>> ReadCounts(const Input& input);

std::string Encode(const Counts& counts);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_COUNTS_H_
