#ifndef REMAP_SYMBOLS_GCC_NOTES_H_
#define REMAP_SYMBOLS_GCC_NOTES_H_

#include "absl/status/statusor.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// A .gcno file, or any folder.
bool IsGccNotes(const Input& input);

// A folder that has the .gcda file of each of its objects is a profile as well.
absl::StatusOr<Symbols> ReadGccNotes(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_GCC_NOTES_H_
