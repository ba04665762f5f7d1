#ifndef REMAP_NAMES_RUST_PAIRING_H_
#define REMAP_NAMES_RUST_PAIRING_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "remap/names/edits/body_hashes.h"

namespace cxxremap {

// What `ignore rust-hashes` makes of one old name.
struct RustChoice {
  std::optional<uint32_t> position;  // Among the new names.
  bool ambiguous = false;
};

// Adds to the matches that `choices` has, one for each old name. Of several instances or versions
// of a function, it pairs only those that a control-flow hash singles out.
void PairRustNames(const std::vector<std::string_view>& old_names,
                   const std::vector<std::string_view>& new_names, const BodyHashes& hashes,
                   std::vector<RustChoice>& choices);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RUST_PAIRING_H_
