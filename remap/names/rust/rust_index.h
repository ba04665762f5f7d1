// Matches Rust's names under `ignore rust-hashes`.

#ifndef REMAP_NAMES_RUST_RUST_INDEX_H_
#define REMAP_NAMES_RUST_RUST_INDEX_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/pairing/leftovers.h"
#include "remap/names/rust/rust_name.h"

namespace cxxremap {

// The Rust names of a new build, by their keys. Safe to share between threads.
class RustIndex {
 public:
  // The characters of the names must outlive this.
  explicit RustIndex(const std::vector<std::string_view>& new_names);

  // Decides the leftovers that are Rust's. None may be there twice. Of several instances or
  // versions of a function, it pairs only those that a control-flow hash singles out.
  void Match(std::vector<Leftover>& leftovers, IsTaken is_taken, const BodyHashes& hashes) const;

  // The positions of the new names that differ from an old one only in their hashes.
  std::vector<uint32_t> Candidates(std::string_view old_name) const;

 private:
  struct NewName {
    RustName parts;
    uint32_t position;
  };

  absl::flat_hash_map<uint64_t, std::vector<NewName>> by_key_;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_RUST_RUST_INDEX_H_
