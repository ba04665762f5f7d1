// The order in which a linker lays out symbols, one a line. Any list of names is such a file.

#ifndef REMAP_FORMATS_ORDER_ORDER_FILE_H_
#define REMAP_FORMATS_ORDER_ORDER_FILE_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/support/input.h"

namespace cxxremap {

// Whether this is a BOLT profile in "symbols" mode: that word, and then one symbol a line. BOLT
// takes these as the linker spells them, so the rest of the file is an order file.
bool IsBoltSymbols(std::string_view text);

absl::StatusOr<std::unique_ptr<Profile>> OpenOrderFile(const Input& input);

}  // namespace cxxremap

#endif  // REMAP_FORMATS_ORDER_ORDER_FILE_H_
