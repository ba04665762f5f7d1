// Whatever the reader of .gcda files accepts must be written so that it reads back the same, and a
// function's counters must add up without losing weight.

#include <cstddef>
#include <string>

#include "llvm/Support/ErrorHandling.h"
#include "remap/formats/gcda/counts.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using cxxremap::Input;
  namespace gcov = cxxremap::gcov;
  const auto counts = gcov::ReadCounts(Input::FromBytes({data, size}, "input"));
  if (!counts.ok()) return 0;

  const std::string bytes = gcov::Encode(counts->front());
  const auto again = gcov::ReadCounts(Input::FromBytes(bytes, "output"));
  if (!again.ok() || gcov::Encode(again->front()) != bytes) {
    llvm::report_fatal_error("the output does not read back");
  }
  gcov::CountersByKind sum;
  for (const gcov::Record& record : counts->front().records) {
    const auto before = gcov::WeightOf(sum);
    gcov::Add(record.counters, sum);
    if (gcov::WeightOf(sum) < before) llvm::report_fatal_error("a sum loses weight");
  }
  return 0;
}
