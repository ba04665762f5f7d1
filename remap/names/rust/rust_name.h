#ifndef REMAP_NAMES_RUST_RUST_NAME_H_
#define REMAP_NAMES_RUST_RUST_NAME_H_

// Matches Rust's names under `ignore rust-hashes`. Their hashes change with Cargo's metadata, even
// if the code does not.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/names/pairing/leftovers.h"

namespace cxxremap {

// "[CRATE.HASH-cgu.N;]symbol[.llvm.N]". ProfileName would take a legacy symbol's ".." for a suffix.
struct RustName {
  // Empty unless the symbol is in one of Rust's two manglings.
  static std::optional<RustName> Parse(std::string_view name);

  std::string_view symbol;  // With any suffix but ".llvm.N".

  // Of the codegen unit that it is local to, if any.
  std::string_view crate;
  std::string_view unit_number;

  // A hash of the symbol without its hashes. All instances of a generic function share one in the
  // legacy mangling, which does not spell out their arguments.
  uint64_t key = 0;
};

// Whether they are two names that differ in nothing but hashes.
bool AreOneRustFunction(std::string_view a, std::string_view b);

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

#endif  // REMAP_NAMES_RUST_RUST_NAME_H_
