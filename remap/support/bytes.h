#ifndef REMAP_SUPPORT_BYTES_H_
#define REMAP_SUPPORT_BYTES_H_

// Reads binary data that may be damaged, with every access checked.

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

inline constexpr size_t kWord = sizeof(uint64_t);

inline size_t PaddingAfter(uint64_t size) { return (kWord - size % kWord) % kWord; }

// Reads from the front of some bytes. A read past their end gives zero and fails the cursor for
// good, so a caller can read a whole structure and then ask ok() once.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes, llvm::endianness order = llvm::endianness::little)
      : bytes_(bytes), order_(order) {}

  bool ok() const { return ok_; }
  bool AtEnd() const { return rest().empty(); }  // Also once it has failed.
  bool done() const { return ok_ && AtEnd(); }
  size_t position() const { return position_; }
  std::string_view rest() const { return bytes_.substr(position_); }

  void Fail() {
    ok_ = false;
    position_ = bytes_.size();
  }

  std::string_view Take(uint64_t count, size_t size_of_each = 1) {
    const size_t size = Fits(count, size_of_each) * size_of_each;
    position_ += size;
    return bytes_.substr(position_ - size, size);
  }

  std::string_view TakePadded(uint64_t size) {
    const std::string_view taken = Take(size);
    Take(PaddingAfter(size));
    return taken;
  }

  // Up to a NUL, which it skips.
  std::string_view CString() {
    const std::string_view text = Take(rest().find('\0'));
    Take(1);
    return text;
  }

  // A cursor over the next bytes alone, which this one steps over.
  Cursor Part(uint64_t count, size_t size_of_each = 1) {
    Cursor part(Take(count, size_of_each), order_);
    part.ok_ = ok_;
    return part;
  }

  // A cursor over the same bytes, at a distance from their start.
  Cursor At(uint64_t offset) const {
    Cursor moved(bytes_, order_);
    moved.Take(offset);
    return moved;
  }

  template <typename Integer>
  Integer Read() {
    const std::string_view taken = Take(sizeof(Integer));
    return taken.empty() ? 0 : llvm::support::endian::read<Integer>(taken.data(), order_);
  }

  uint64_t Word() { return Read<uint64_t>(); }

  uint64_t Leb128(uint64_t limit = UINT64_MAX) {
    constexpr size_t kLongest = 10;  // Past that, LLVM's decoder shifts by more than 64.
    const llvm::StringRef bytes = rest().substr(0, kLongest);
    const char* error = bytes.empty() ? "" : nullptr;
    unsigned size = 0;
    const uint64_t value =
        bytes.empty() ? 0
                      : llvm::decodeULEB128(bytes.bytes_begin(), &size, bytes.bytes_end(), &error);
    if (error != nullptr || value > limit) Fail();
    Take(size);
    return ok_ ? value : 0;
  }

  // `count` if that many items can follow, and otherwise 0. This keeps a damaged count from
  // driving a loop or an allocation.
  size_t Fits(uint64_t count, size_t least_size_of_each) {
    if (count <= rest().size() / least_size_of_each) return count;
    Fail();
    return 0;
  }

  size_t Count(size_t least_size_of_each) { return Fits(Word(), least_size_of_each); }
  size_t Leb128Count() { return Fits(Leb128(), 1); }

 private:
  std::string_view bytes_;
  llvm::endianness order_;
  size_t position_ = 0;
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

#endif  // REMAP_SUPPORT_BYTES_H_
