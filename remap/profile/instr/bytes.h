// The integers and byte strings that binary profiles are made of.

#ifndef REMAP_PROFILE_INSTR_BYTES_H_
#define REMAP_PROFILE_INSTR_BYTES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "llvm/Support/Endian.h"

namespace cxxremap::instr {

inline constexpr size_t kWord = sizeof(uint64_t);

inline size_t PaddingAfter(uint64_t size) { return (kWord - size % kWord) % kWord; }

// Reads from the front of some bytes. A read past their end gives zero and fails the cursor for
// good, so a caller can read a whole structure and then ask ok() once.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes, llvm::endianness order = llvm::endianness::little)
      : bytes_(bytes), order_(order) {}

  bool ok() const { return ok_; }
  bool done() const { return ok_ && rest().empty(); }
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

  // `count` if that many items can follow, and otherwise 0. This keeps a damaged count from
  // driving a loop or an allocation.
  size_t Fits(uint64_t count, size_t least_size_of_each) {
    if (count <= rest().size() / least_size_of_each) return count;
    Fail();
    return 0;
  }

  size_t Count(size_t least_size_of_each) { return Fits(Word(), least_size_of_each); }

 private:
  std::string_view bytes_;
  llvm::endianness order_;
  size_t position_ = 0;
  bool ok_ = true;
};

// Builds a little-endian file in memory.
class Output {
 public:
  size_t position() const { return bytes_.size(); }
  std::string& bytes() { return bytes_; }

  template <typename Integer>
  void Write(Integer value) {
    std::array<char, sizeof(Integer)> encoded = {};
    llvm::support::endian::write(encoded.data(), value, llvm::endianness::little);
    bytes_.append(encoded.data(), encoded.size());
  }

  void Word(uint64_t value) { Write(value); }
  void Append(std::string_view bytes) { bytes_.append(bytes); }
  void Pad(uint64_t size_so_far) { bytes_.append(PaddingAfter(size_so_far), '\0'); }

  void SizedAndPadded(std::string_view bytes) {
    Word(bytes.size());
    Append(bytes);
    Pad(bytes.size());
  }

  // Leaves room for a word that Patch() will fill in.
  size_t Reserve() {
    Word(0);
    return position() - kWord;
  }

  void Patch(size_t place, uint64_t value) {
    llvm::support::endian::write64le(&bytes_[place], value);
  }

  // Fills in a reserved word with the number of bytes that have followed it.
  void PatchSize(size_t place) { Patch(place, position() - place - kWord); }

 private:
  std::string bytes_;
};

}  // namespace cxxremap::instr

#endif  // REMAP_PROFILE_INSTR_BYTES_H_
