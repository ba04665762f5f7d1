// Rust's v0 mangling, as the rustc book specifies it under "v0 Symbol Format".

#ifndef REMAP_NAMES_RUST_V0_H_
#define REMAP_NAMES_RUST_V0_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace cxxremap {

// Hashes what follows "_R", but for the disambiguators of crates, the numbers of impl blocks and
// any suffix. Those vary in length and so shift the back-references, which therefore count as what
// they refer to.
//
// It takes linear time. LLVM's demangler spells each back-reference out, which does not.
std::optional<uint64_t> HashV0Symbol(std::string_view encoding);

}  // namespace cxxremap

#endif  // REMAP_NAMES_RUST_V0_H_
