#ifndef REMAP_SYMBOLS_NAME_LIST_H_
#define REMAP_SYMBOLS_NAME_LIST_H_

#include "absl/status/statusor.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// Reads one name a line, or the output of nm in its default or its POSIX form.
absl::StatusOr<Symbols> ReadNameList(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_NAME_LIST_H_
