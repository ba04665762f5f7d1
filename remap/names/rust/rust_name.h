// What is left of a Rust name without the hashes that Cargo's metadata goes into.

#ifndef REMAP_NAMES_RUST_RUST_NAME_H_
#define REMAP_NAMES_RUST_RUST_NAME_H_

#include <cstdint>
#include <optional>
#include <string_view>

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

}  // namespace cxxremap

#endif  // REMAP_NAMES_RUST_RUST_NAME_H_
