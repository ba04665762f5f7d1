#include "remap/outline/outline_file.h"

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include "remap/outline/excerpt.h"
#include "remap/outline/layout.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap::outline {
namespace {

constexpr std::string_view kMagic = "\xff\x01outline";
constexpr uint64_t kFirstVersionWithPages = 3;

// For each table. A page comes to a few kilobytes: smaller ones would compress badly, and larger
// ones would make a compile inflate more that it does not need.
constexpr TableSizes kEntriesPerPage = {64, 256, 256, 512, 512, 8, 1, 1};

// The blank entry at the start of a table is not stored.
template <typename Entry>
constexpr Id kFirstId = std::is_same_v<Entry, Unit> || std::is_same_v<Entry, Bucket> ? 0 : 1;

// Calls `visit` with each table, in the order of the file.
template <typename AnyOutline, typename Visit>
void ForEachTable(AnyOutline& outline, Visit visit) {
  visit(outline.strings);
  visit(outline.files);
  visit(outline.lines);
  visit(outline.subprograms);
  visit(outline.locations);
  visit(outline.functions);
  visit(outline.units);
}

template <typename Table>
using EntryOf = typename std::decay_t<Table>::value_type;

// The number of pages that the tables before this one take.
uint64_t FirstPageOf(size_t table, const TableSizes& sizes) {
  uint64_t pages = 0;
  for (size_t i = 0; i < table; ++i)
    pages += llvm::divideCeil(uint64_t{sizes[i]}, kEntriesPerPage[i]);
  return pages;
}

absl::Status Refuse(const Input& input, const std::string& cause) {
  return FileError(input.name(), cause + "; make it again with `cxxremap outline`");
}

absl::Status BadChecksum(const Input& input) {
  return Refuse(input, "the outline is damaged: its checksum or size is wrong");
}

absl::Status BadTables(const Input& input) {
  return Refuse(input, "the outline is damaged: its tables do not fit together");
}

struct Header {
  uint64_t version = 0;
  uint64_t inflated_size = 0;  // Only before version 3, when all of `rest` was compressed as one.
  std::string_view rest;
};

absl::StatusOr<Header> ReadHeader(const Input& input) {
  if (!IsOutline(input.bytes())) return FileError(input.name(), "not an outline");
  Cursor cursor(input.bytes());
  cursor.Take(kMagic.size());
  Header header;
  header.version = cursor.Leb128();
  if (cursor.ok() && (header.version == 0 || header.version > kVersion)) {
    return Refuse(input, "an outline of version " + std::to_string(header.version) +
                             ", and this release reads 1 to " + std::to_string(kVersion));
  }
  if (header.version < kFirstVersionWithPages) header.inflated_size = cursor.Leb128();
  header.rest = cursor.Take(cursor.Leb128());
  if (!cursor.ok()) return Refuse(input, "the outline is cut short");
  if (!cursor.AtEnd()) return Refuse(input, "the outline has other bytes after its end");
  return header;
}

// Version 1 kept the calls to llvm.dbg.* that clang made before release 19, which are no code.
void DropDebugIntrinsics(Outline& outline) {
  for (Function& function : outline.functions) {
    for (Block& block : function.blocks) {
      llvm::erase_if(block.instructions, [&](const Instruction& each) {
        return llvm::StringRef(outline.strings[each.callee]).starts_with("llvm.dbg.");
      });
    }
  }
}

// Versions 1 and 2 have one table after another, each with the number of its entries in front.
absl::StatusOr<Outline> ReadWithoutPages(const Input& input, const Header& header) {
  const std::optional<std::string> bytes = Inflate(header.rest, header.inflated_size);
  if (!bytes) return BadChecksum(input);
  Outline outline;
  TableSizes sizes = {};
  Reader reader(*bytes);
  Layout<Reader> layout(reader, sizes, header.version);
  ForEachTable(outline, [&](auto& table) {
    for (size_t left = reader.Count(); left > 0 && reader.ok(); --left) {
      const Id id = table.size();
      layout.Entry(table.emplace_back(), id);
    }
    sizes[kTableOf<EntryOf<decltype(table)>>] = table.size();
  });
  if (!reader.done()) return BadTables(input);
  if (header.version == 1) DropDebugIntrinsics(outline);
  return outline;
}

template <typename Entry>
void AddPages(const std::vector<Entry>& table, TableSizes& sizes, std::vector<std::string>& pages) {
  constexpr size_t kPerPage = kEntriesPerPage[kTableOf<Entry>];
  sizes[kTableOf<Entry>] = table.size();
  for (size_t first = 0; first < table.size(); first += kPerPage) {
    Writer writer;
    Layout<Writer> layout(writer, sizes);
    const size_t end = std::min(first + kPerPage, table.size());
    for (Id id = std::max<Id>(first, kFirstId<Entry>); id < end; ++id) layout.Entry(table[id], id);
    pages.push_back(writer.bytes());
  }
}

}  // namespace

bool IsOutline(std::string_view bytes) {
  return bytes.size() >= 2 && bytes.substr(0, kMagic.size()) == kMagic.substr(0, bytes.size());
}

absl::StatusOr<OutlineFile> OutlineFile::Open(const Input& input) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(input));
  if (header.version < kFirstVersionWithPages) {
    ASSIGN_OR_RETURN(const Outline whole, ReadWithoutPages(input, header));
    return Open(Input::FromBytes(EncodeOutline(whole), input.name()));
  }
  OutlineFile file(input);
  Cursor cursor(header.rest);
  for (Id& size : file.sizes_) size = static_cast<Id>(cursor.Leb128(UINT32_MAX / 2));
  file.page_ends_ = cursor.Take(FirstPageOf(kTables, file.sizes_), kWord);
  file.pages_ = cursor.rest();
  const auto has_blank_entries = llvm::ArrayRef(file.sizes_).take_front(kTableOf<Unit>);
  if (!cursor.ok() || llvm::is_contained(has_blank_entries, 0U) || file.SizeOf<Bucket>() == 0)
    return BadTables(input);
  return file;
}

std::optional<std::string> OutlineFile::InflatePage(size_t page) const {
  const auto end_of = [&](size_t each) { return Cursor(page_ends_).At(each * kWord).Word(); };
  const uint64_t start = page == 0 ? 0 : end_of(page - 1);
  Cursor cursor = Cursor(pages_).At(start).Part(end_of(page) - start);
  const uint64_t size = cursor.Leb128();
  return cursor.ok() ? Inflate(cursor.rest(), size) : std::nullopt;
}

template <typename Entry>
void OutlineFile::ReadPage(Id first, std::vector<Entry>& entries) {
  constexpr Id kPerPage = kEntriesPerPage[kTableOf<Entry>];
  const std::optional<std::string> bytes =
      InflatePage(FirstPageOf(kTableOf<Entry>, sizes_) + first / kPerPage);
  if (!bytes) return status_.Update(BadChecksum(input_));
  Reader reader(*bytes);
  Layout<Reader> layout(reader, sizes_);
  for (Id id = first; id < std::min(first + kPerPage, SizeOf<Entry>()); ++id) {
    Entry& entry = entries.emplace_back();
    if (id >= kFirstId<Entry>) layout.Entry(entry, id);
  }
  if (!reader.done()) status_.Update(BadTables(input_));
}

template <typename Entry>
const Entry& OutlineFile::At(Id id) {
  constexpr Id kPerPage = kEntriesPerPage[kTableOf<Entry>];
  static const Entry kBlank;
  if (id >= SizeOf<Entry>()) status_.Update(BadTables(input_));
  std::vector<Entry>& page = std::get<PagesRead<Entry>>(pages_read_)[id / kPerPage];
  if (page.empty() && status_.ok()) ReadPage(id - id % kPerPage, page);
  return status_.ok() ? page[id % kPerPage] : kBlank;
}

template const std::string& OutlineFile::At(Id);
template const File& OutlineFile::At(Id);
template const Line& OutlineFile::At(Id);
template const Subprogram& OutlineFile::At(Id);
template const Location& OutlineFile::At(Id);
template const Function& OutlineFile::At(Id);
template const Unit& OutlineFile::At(Id);
template const Bucket& OutlineFile::At(Id);

absl::StatusOr<Outline> OutlineFile::ReadAll() {
  const auto read = [&](auto& table) {
    using Entry = EntryOf<decltype(table)>;
    table.clear();
    while (table.size() < SizeOf<Entry>() && status_.ok()) ReadPage(table.size(), table);
  };
  Outline outline;
  ForEachTable(outline, read);
  std::vector<Bucket> index;  // Damage there would otherwise first show in some compile.
  read(index);
  RETURN_IF_ERROR(status_);
  return outline;
}

absl::StatusOr<Outline> ReadOutline(const Input& input) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(input));
  if (header.version < kFirstVersionWithPages) return ReadWithoutPages(input, header);
  ASSIGN_OR_RETURN(OutlineFile file, OutlineFile::Open(input));
  return file.ReadAll();
}

bool CanBeReadInPart(const Input& input) {
  return ReadHeader(input).value_or(Header()).version >= kFirstVersionWithPages;
}

std::string EncodeOutline(const Outline& outline) {
  TableSizes sizes = {};
  std::vector<std::string> pages;
  ForEachTable(outline, [&](const auto& table) { AddPages(table, sizes, pages); });
  AddPages(MakeIndex(outline), sizes, pages);
  return JoinPages(sizes, pages);
}

std::string JoinPages(const TableSizes& sizes, const std::vector<std::string>& pages) {
  std::string front;
  std::string back;
  llvm::raw_string_ostream front_stream(front);
  llvm::raw_string_ostream back_stream(back);
  for (const Id size : sizes) llvm::encodeULEB128(size, front_stream);
  for (const std::string& page : pages) {
    llvm::SmallVector<uint8_t, 0> compressed;
    llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(page), compressed);
    llvm::encodeULEB128(page.size(), back_stream);
    back_stream << llvm::toStringRef(compressed);
    llvm::support::endian::write<uint64_t>(front_stream, back.size(), llvm::endianness::little);
  }
  Writer header;
  header.Number(kVersion);
  header.Number(front.size() + back.size());
  return std::string(kMagic) + header.bytes() + front + back;
}

uint64_t Digest(const Function& function) {
  static constexpr TableSizes kNoSizes = {};  // A writer checks no range.
  Writer writer;
  Layout<Writer>(writer, kNoSizes).Entry(function, 0);
  return llvm::xxh3_64bits(writer.bytes());
}

}  // namespace cxxremap::outline
