// Whatever the reader of .gcno files accepts serves as a new build, and a record with the numbers
// of one of its functions must find its way to that object.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "llvm/Support/ErrorHandling.h"
#include "remap/formats/gcda/layout.h"
#include "remap/formats/gcda/naming.h"
#include "remap/formats/gcda/placement.h"

namespace cxxremap::gcov {
namespace {

class NoChange : public Renaming {
 public:
  std::string_view NewName(std::string_view old_name) const override { return old_name; }
  uint64_t NewHash(uint64_t old_hash) const override { return old_hash; }
};

void Check(const std::vector<Notes>& notes) {
  const Notes& object = notes.front();
  std::vector<Counts> profile = {{object.path, object.header, 1, 1, {}}};
  for (const NotedFunction& function : object.functions) {
    profile.front().records.push_back({function.id, {}});
  }
  NameFromOldNotes(notes, profile);
  const Placement placement = Place(profile, NoChange(), NewObjects({&object}));
  FileNames(profile, placement.successors, {&object});
  if (!object.functions.empty() && !placement.objects.at(0).Has(object.functions[0].id.ident)) {
    llvm::report_fatal_error("no record fits the notes that it was made from");
  }
}

}  // namespace
}  // namespace cxxremap::gcov

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const auto notes = cxxremap::gcov::ReadNotes(cxxremap::Input::FromBytes({data, size}, "input"));
  if (notes.ok()) cxxremap::gcov::Check(*notes);
  return 0;
}
