#include "remap/formats/gcda/gcov_file.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "remap/support/folder.h"
#include "remap/support/status.h"

namespace cxxremap::gcov {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kOldestGcc = 11;

constexpr std::array<uint32_t, 256> kCrcTable = [] {
  std::array<uint32_t, 256> table = {};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    uint32_t crc = byte << 24;
    for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ (crc >> 31 != 0 ? 0x04c11db7 : 0);
    table[byte] = crc;
  }
  return table;
}();

uint32_t AddByte(uint32_t crc, uint8_t byte) { return crc << 8 ^ kCrcTable[crc >> 24 ^ byte]; }

uint32_t AsIdent(uint32_t crc) { return std::max(crc & 0x7fffffff, 1U); }

std::optional<llvm::endianness> OrderOf(std::string_view bytes, uint32_t magic) {
  for (const llvm::endianness order : {llvm::endianness::little, llvm::endianness::big}) {
    Cursor in(bytes, order);
    if (in.Read<uint32_t>() != magic) continue;
    // An AutoFDO profile has the same magic, and then a small number or "407*".
    const uint32_t version = in.Read<uint32_t>();
    const auto at = [&](int i) { return static_cast<char>(version >> (24 - 8 * i)); };
    if (at(0) >= 'A' && at(0) <= 'Z' && llvm::isDigit(at(1)) && llvm::isDigit(at(2))) return order;
  }
  return std::nullopt;
}

// Some build systems keep their objects in hidden folders, so those are read. But a file such as
// ".backup/lib/a.gcda" beside "lib/a.gcda" is a copy, and would count twice. Only libtool has two
// real objects like that, "a.o" and ".libs/a.o".
bool IsHiddenCopy(const fs::path& file, const std::set<fs::path>& all) {
  if (llvm::StringRef(file.filename().native()).starts_with("._")) return true;  // By macOS.
  fs::path above;
  for (auto part = file.begin(); std::next(part) != file.end(); above /= *part++) {
    if (part->native().front() != '.' || *part == ".libs") continue;
    for (auto start = std::next(part); start != file.end(); ++start) {
      fs::path original = above;
      for (auto rest = start; rest != file.end(); ++rest) original /= *rest;
      if (all.count(original) != 0) return true;
    }
  }
  return false;
}

ObjectPath PathOf(const fs::path& file, fs::path relative, const std::string& root) {
  return {file, relative.replace_extension(), root, fs::path(RealPath(file)).replace_extension()};
}

}  // namespace

unsigned Header::gcc() const { return ((version >> 24) - 'A') * 10 + (version >> 16 & 0xff) - '0'; }

FunctionId FunctionId::Read(Cursor& in) {
  return {in.Read<uint32_t>(), in.Read<uint32_t>(), in.Read<uint32_t>()};
}

bool HasHeader(std::string_view bytes, uint32_t magic) { return OrderOf(bytes, magic).has_value(); }

absl::StatusOr<Header> ReadHeader(const Input& input, uint32_t magic, Cursor& in) {
  const std::optional<llvm::endianness> order = OrderOf(input.bytes(), magic);
  if (!order) {
    return FileError(input.name(), std::string("not a ") +
                                       (magic == kCountsMagic ? ".gcda" : ".gcno") +
                                       " file of GCC 11 or later");
  }
  in = Cursor(input.bytes(), *order).At(sizeof(magic));
  const Header header = {*order, in.Read<uint32_t>(), in.Read<uint32_t>()};
  if (header.gcc() < kOldestGcc) {
    return FileError(input.name(), "is from GCC " + std::to_string(header.gcc()) +
                                       ", and cxxremap reads the files of GCC 11 and later");
  }
  if (!header.is_gcc_11()) in.Read<uint32_t>();
  return header;
}

uint32_t Crc(uint32_t crc, uint32_t word) {
  for (int shift = 24; shift >= 0; shift -= 8) crc = AddByte(crc, word >> shift);
  return crc;
}

uint32_t Crc(uint32_t crc, std::string_view text) {
  for (const char c : text) crc = AddByte(crc, c);
  return AddByte(crc, 0);
}

uint32_t PublicIdent(std::string_view symbol) { return AsIdent(Crc(0, symbol)); }

uint32_t LocalIdent(std::string_view file, std::string_view symbol, std::string_view object) {
  return AsIdent(Crc(Crc(Crc(0, file), symbol), object));
}

uint32_t LinenoChecksum(std::string_view file, uint32_t line, std::string_view symbol) {
  return Crc(Crc(line, file), symbol);
}

absl::Status ForEachObjectFile(
    const Input& input, std::string_view extension,
    absl::FunctionRef<absl::Status(const Input&, const ObjectPath&)> visit) {
  const fs::path given = input.name();
  if (!input.is_folder()) {
    ObjectPath path = PathOf(given, given.filename(), fs::path(RealPath(given)).parent_path());
    path.is_alone = true;
    return visit(input, path);
  }
  const auto is_wanted = [&](const fs::path& file) { return file.extension() == extension; };
  ASSIGN_OR_RETURN(const std::vector<fs::path> files,
                   ListFolder(given, Hidden::kListed, is_wanted));
  const std::set<fs::path> all(files.begin(), files.end());
  const std::string root = RealPath(given);
  for (const fs::path& relative : files) {
    if (IsHiddenCopy(relative, all)) continue;
    ASSIGN_OR_RETURN(const Input file, Input::Read(given / relative));
    RETURN_IF_ERROR(visit(file, PathOf(given / relative, relative, root)));
  }
  return absl::OkStatus();
}

}  // namespace cxxremap::gcov
