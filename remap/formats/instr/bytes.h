// The integers and byte strings that binary profiles are made of.

#ifndef REMAP_FORMATS_INSTR_BYTES_H_
#define REMAP_FORMATS_INSTR_BYTES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "llvm/Support/Endian.h"
#include "remap/support/bytes.h"

namespace cxxremap::instr {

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

#endif  // REMAP_FORMATS_INSTR_BYTES_H_
