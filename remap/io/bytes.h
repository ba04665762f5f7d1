#ifndef REMAP_IO_BYTES_H_
#define REMAP_IO_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/LEB128.h"

namespace cxxremap {

// Reads little-endian data. Once a read has gone past the end, ok() is false and every read gives
// zero or nothing, so a caller need only check at the end, and in loops.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool AtEnd() const { return rest_.empty(); }
  size_t remaining() const { return rest_.size(); }

  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view Bytes(uint64_t size) {
    if (size > rest_.size()) Fail();
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  // Up to a NUL, which it skips.
  std::string_view CString() {
    const std::string_view text = Bytes(rest_.find('\0'));
    Bytes(1);
    return text;
  }

  template <typename T>
  T Fixed() {
    const std::string_view bytes = Bytes(sizeof(T));
    return ok_ ? llvm::support::endian::read<T>(bytes.data(), llvm::endianness::little) : 0;
  }

  uint64_t Leb128(uint64_t limit = UINT64_MAX) {
    const llvm::StringRef rest = rest_;
    const char* error = rest.empty() ? "" : nullptr;
    unsigned size = 0;
    const uint64_t value =
        rest.empty() ? 0 : llvm::decodeULEB128(rest.bytes_begin(), &size, rest.bytes_end(), &error);
    if (error != nullptr || value > limit) Fail();
    Bytes(size);
    return ok_ ? value : 0;
  }

  // How many items follow. Each takes at least a byte, so a damaged count cannot make a long loop.
  uint64_t Count() { return Leb128(rest_.size()); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

// Undoes zlib. Empty if the data is damaged, or does not come to `size` bytes.
inline std::optional<std::string> Inflate(std::string_view compressed, uint64_t size) {
  constexpr uint64_t kBestRatio = 1032;
  if (size / kBestRatio > compressed.size()) return std::nullopt;
  std::string bytes(size, '\0');
  size_t actual = size;
  if (llvm::errorToBool(
          llvm::compression::zlib::decompress(llvm::arrayRefFromStringRef(compressed),
                                              reinterpret_cast<uint8_t*>(bytes.data()), actual)) ||
      actual != size) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace cxxremap

#endif  // REMAP_IO_BYTES_H_
