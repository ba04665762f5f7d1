#ifndef REMAP_SYMBOLS_OUTLINE_NAMES_H_
#define REMAP_SYMBOLS_OUTLINE_NAMES_H_

#include "absl/status/statusor.h"
#include "remap/outline/outline_file.h"
#include "remap/support/input.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// The names and records that the outlined build would have, if it were instrumented and linked.
absl::StatusOr<Symbols> ReadOutlineNames(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_OUTLINE_NAMES_H_
