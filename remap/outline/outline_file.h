// An outline on disk. Its tables are cut into pages, each with a fixed number of entries and
// compressed by itself, so that a compile can read a few entries of a large file:
//
//   a magic string, the version, and the size of the rest
//   the number of entries in each table, the last of which is the index of excerpt.h
//   for each page, where it ends, in 64 bits
//   for each page, its size once inflated, and then its entries (see layout.h) through zlib
//
// All other numbers are LEB128.

#ifndef REMAP_OUTLINE_OUTLINE_FILE_H_
#define REMAP_OUTLINE_OUTLINE_FILE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/outline/outline.h"
#include "remap/support/input.h"

namespace cxxremap::outline {

// The version that is written. All earlier ones are read.
inline constexpr uint64_t kVersion = 3;

// The index is a hash table. The low half of a key chooses a bucket, and the high half is stored.
struct Bucket {
  struct Item {
    uint32_t key = 0;
    Id id = 0;  // Of a function or a unit.
  };
  std::vector<Item> items;
};

// The position of each table in the file.
template <typename Entry>
inline constexpr size_t kTableOf =
    llvm::FirstIndexOfType<Entry, std::string, File, Line, Subprogram, Location, Function, Unit,
                           Bucket>::value;
inline constexpr size_t kTables = kTableOf<Bucket> + 1;

using TableSizes = std::array<Id, kTables>;

// True also of one that is cut short in its magic string.
bool IsOutline(std::string_view bytes);

// False for versions 1 and 2, which have no pages.
bool CanBeReadInPart(const Input& input);

// In the result, every id and position is in range, and every function has a name and a block.
absl::StatusOr<Outline> ReadOutline(const Input& input);

std::string EncodeOutline(const Outline& outline);

// An outline whose entries are read only on request.
class OutlineFile {
 public:
  // Takes constant time, if the file CanBeReadInPart().
  static absl::StatusOr<OutlineFile> Open(const Input& input);

  // Once any damage has been found, every entry reads as blank and status() says why. The result is
  // valid while this lives.
  template <typename Entry>
  const Entry& At(Id id);

  template <typename Entry>
  Id SizeOf() const {
    return sizes_[kTableOf<Entry>];
  }

  const absl::Status& status() const { return status_; }

  absl::StatusOr<Outline> ReadAll();

  // With JoinPages(), these let a fuzzer get past the checksums.
  const TableSizes& sizes() const { return sizes_; }
  std::optional<std::string> InflatePage(size_t page) const;

 private:
  template <typename Entry>
  using PagesRead = absl::flat_hash_map<Id, std::vector<Entry>>;

  explicit OutlineFile(Input input) : input_(std::move(input)) {}

  // Appends the entries of the page that starts with this id.
  template <typename Entry>
  void ReadPage(Id first, std::vector<Entry>& entries);

  Input input_;
  TableSizes sizes_ = {};
  std::string_view page_ends_;
  std::string_view pages_;
  absl::Status status_;
  std::tuple<PagesRead<std::string>, PagesRead<File>, PagesRead<Line>, PagesRead<Subprogram>,
             PagesRead<Location>, PagesRead<Function>, PagesRead<Unit>, PagesRead<Bucket>>
      pages_read_;
};

// The file that has these pages.
std::string JoinPages(const TableSizes& sizes, const std::vector<std::string>& pages);

// Equal for functions of one outline that are equal.
uint64_t Digest(const Function& function);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_OUTLINE_FILE_H_
