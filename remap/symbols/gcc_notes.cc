#include "remap/symbols/gcc_notes.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/gcda/naming.h"
#include "remap/formats/gcda/notes.h"
#include "remap/support/status.h"
#include "remap/symbols/collector.h"

namespace cxxremap {
namespace {

// Counts that are stale, damaged or only of some objects say less than the notes do.
std::shared_ptr<const Profile> ProfileOfBuild(const Input& input,
                                              const std::vector<gcov::Notes>& notes) {
  absl::StatusOr<std::vector<gcov::Counts>> counts = gcov::ReadCounts(input);
  if (!counts.ok() || counts->empty()) return nullptr;
  absl::flat_hash_set<std::pair<std::string, uint32_t>> unclaimed;
  for (const gcov::Notes& object : notes) {
    if (!object.functions.empty()) unclaimed.emplace(object.path.object, object.header.stamp);
  }
  for (const gcov::Counts& object : *counts) {
    if (unclaimed.erase({object.path.object, object.header.stamp}) == 0) return nullptr;
  }
  if (!unclaimed.empty()) return nullptr;
  gcov::NameFromNotes(notes, *counts);
  return std::make_shared<GcdaProfile>(input.name(), *std::move(counts));
}

}  // namespace

bool IsGccNotes(const Input& input) {
  return input.is_folder() || gcov::HasHeader(input.bytes(), gcov::kNotesMagic);
}

absl::StatusOr<Symbols> ReadGccNotes(const Input& input) {
  ASSIGN_OR_RETURN(std::vector<gcov::Notes> notes, gcov::ReadNotes(input));
  if (notes.empty()) {
    return FileError(input.name(),
                     "Is a directory, and has no .gcno file to take names from; GCC writes "
                     "those under -ftest-coverage");
  }
  Collector out;
  out.NoteLevel(InstrumentationLevel::kIr);
  for (const gcov::Notes& object : notes) {
    for (const gcov::NotedFunction& function : object.functions) {
      out.AddBodyHash(ProfileKind::kGcda, function.name,
                      gcov::BodyHashOf(function.id.cfg_checksum, function.counted_arcs));
    }
  }
  Symbols symbols = std::move(out).Finish();
  symbols.profile = ProfileOfBuild(input, notes);
  symbols.gcc_notes = std::make_shared<std::vector<gcov::Notes>>(std::move(notes));
  return symbols;
}

}  // namespace cxxremap
