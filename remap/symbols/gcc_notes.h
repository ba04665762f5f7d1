#ifndef REMAP_SYMBOLS_GCC_NOTES_H_
#define REMAP_SYMBOLS_GCC_NOTES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// A .gcno file, or any folder.
bool IsGccNotes(const Input& input);

// A folder that has the .gcda file of each of its objects is a profile as well.
absl::StatusOr<Symbols> ReadGccNotes(const Input& input);

// For the notes of the build that a profile is converted to. Drops those that are left over from an
// earlier build, and adds what the objects beside the others show. Returns warnings.
std::vector<std::string> PrepareGccBuild(Symbols& file);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_GCC_NOTES_H_
