// What GCC's .gcda and .gcno files have in common: the header, the checksums, and that there
// is one for each object. gcc/gcov-io.h and gcc/coverage.cc define them.

#ifndef REMAP_FORMATS_GCDA_GCOV_FILE_H_
#define REMAP_FORMATS_GCDA_GCOV_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "llvm/Support/Endian.h"
#include "remap/support/bytes.h"
#include "remap/support/input.h"

namespace cxxremap::gcov {

inline constexpr std::string_view kCountsExtension = ".gcda";
inline constexpr std::string_view kNotesExtension = ".gcno";

inline constexpr uint32_t kCountsMagic = 0x67636461;  // "gcda"
inline constexpr uint32_t kNotesMagic = 0x67636e6f;   // "gcno"
inline constexpr uint32_t kFunctionTag = 0x01000000;

struct Header {
  unsigned gcc() const;  // Its major version.

  // GCC 11 measures records and strings in words, and has no checksum after the stamp.
  bool is_gcc_11() const { return gcc() == 11; }
  uint32_t length_unit() const { return is_gcc_11() ? 4 : 1; }

  llvm::endianness order = llvm::endianness::little;
  uint32_t version = 0;  // Four characters: "B22*" is GCC 12.2.
  uint32_t stamp = 0;    // Of one run of the compiler.
};

// How both files identify a function.
struct FunctionId {
  static FunctionId Read(Cursor& in);

  auto AsTuple() const { return std::tuple(ident, lineno_checksum, cfg_checksum); }
  bool operator==(const FunctionId& other) const { return AsTuple() == other.AsTuple(); }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const FunctionId& id) {
    return Hash::combine(std::move(hash), id.AsTuple());
  }

  uint32_t ident = 0;  // What g++ finds the record by. It stops if the other two then differ.
  uint32_t lineno_checksum = 0;
  uint32_t cfg_checksum = 0;
};

// Whether the bytes start with this magic in either byte order, and then a version of GCC.
bool HasHeader(std::string_view bytes, uint32_t magic);

// Leaves `in` after the header, and in the file's byte order.
absl::StatusOr<Header> ReadHeader(const Input& input, uint32_t magic, Cursor& in);

// GCC's CRC-32, which is not zlib's. A string includes its NUL.
uint32_t Crc(uint32_t crc, uint32_t word);
uint32_t Crc(uint32_t crc, std::string_view text);

// `object` is the path that the compiler was given for its output, without the extension.
uint32_t PublicIdent(std::string_view symbol);
uint32_t LocalIdent(std::string_view file, std::string_view symbol, std::string_view object);
uint32_t LinenoChecksum(std::string_view file, uint32_t line, std::string_view symbol);

// Where one object's file is. For "build/lib/a.gcno" in the folder "build":
struct ObjectPath {
  std::string file;       // "build/lib/a.gcno"
  std::string object;     // "lib/a"
  std::string root;       // "/home/build", without links.
  std::string real;       // "/home/build/lib/a", likewise.
  bool is_alone = false;  // The file was given by itself, so `root` is merely its folder.
};

// Visits the files with this extension at any depth of a folder, by name. Any other input is
// visited itself.
absl::Status ForEachObjectFile(
    const Input& input, std::string_view extension,
    absl::FunctionRef<absl::Status(const Input&, const ObjectPath&)> visit);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_GCOV_FILE_H_
