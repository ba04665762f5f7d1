#include "remap/names/rust/rust_name.h"

#include <cstddef>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/profile_name.h"
#include "remap/names/rust/v0.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

// A nested name of Itanium's, whose last part is "h" and 16 hexadecimal digits.
std::optional<uint64_t> LegacyKey(const StringRef parts) {
  constexpr size_t kHashDigits = 16;
  StringRef rest = parts;
  for (size_t size = 0; !rest.consumeInteger(10, size) && size <= rest.size();) {
    const StringRef path = parts.drop_back(rest.size());
    StringRef part = rest.take_front(size);
    rest = rest.drop_front(size);
    if (!rest.consume_front("E")) continue;
    if (!part.consume_front("h") || part.size() != kHashDigits ||
        !llvm::all_of(part, llvm::isHexDigit) || !(rest.empty() || rest.starts_with("."))) {
      break;
    }
    return llvm::xxh3_64bits((path + rest).str());
  }
  return std::nullopt;
}

std::optional<uint64_t> KeyOf(StringRef symbol) {
  if (symbol.starts_with("__")) symbol = symbol.drop_front();  // Mach-O's underscore.
  if (symbol.consume_front("_ZN")) return LegacyKey(symbol);
  if (!symbol.consume_front("_R")) return std::nullopt;
  const std::optional<uint64_t> hash = HashV0Symbol(symbol);
  if (!hash) return std::nullopt;
  return *hash + llvm::xxh3_64bits(symbol.substr(symbol.find('.')));
}

}  // namespace

std::optional<RustName> RustName::Parse(std::string_view name) {
  const size_t start = name.find_last_of(";:") + 1;
  const StringRef unit = name.substr(0, start == 0 ? 0 : start - 1);
  const StringRef symbol = StringRef(name.substr(start)).split(kLlvmMarker).first;
  const std::optional<uint64_t> key = KeyOf(symbol);
  if (!key) return std::nullopt;
  // An incremental build names its units by a hash alone.
  const auto [crate_and_hash, number] = unit.rsplit("-cgu.");
  return RustName{symbol, number.empty() ? "" : crate_and_hash.split('.').first, number, *key};
}

bool AreOneRustFunction(std::string_view a, std::string_view b) {
  const std::optional<RustName> first = RustName::Parse(a);
  const std::optional<RustName> second = RustName::Parse(b);
  return a != b && first && second && first->key == second->key;
}

}  // namespace cxxremap
