#include "remap/formats/gcda/notes.h"

#include <array>
#include <set>
#include <system_error>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"
#include "remap/support/status.h"

namespace cxxremap::gcov {
namespace {

using llvm::StringRef;

constexpr uint32_t kArcsTag = 0x01430000;
constexpr uint32_t kLinesTag = 0x01450000;
constexpr uint32_t kArcOnTree = 1;  // Its count follows from the others'.

// The bits above these mean something else in the hashes of clang's profiles.
constexpr uint32_t kCountedArcsMask = 0x0fffffff;

// Where two functions of an object get one ident, the later takes the next that is free.
constexpr uint32_t kMostIdentsSkipped = 3;

// For NotedFunction::most_sites. Each block counts as a line too, since each call ends one.
constexpr uint32_t kSitesPerLine = 2;

std::string_view ReadString(Cursor& in, const Header& header) {
  const std::string_view padded = in.Take(in.Read<uint32_t>(), header.length_unit());
  return padded.substr(0, padded.find('\0'));
}

NotedFunction ReadFunction(Cursor& in, const Header& header) {
  NotedFunction function;
  function.id = FunctionId::Read(in);
  function.symbol = ReadString(in, header);
  in.Read<uint32_t>();  // Whether the compiler made it up.
  function.file = ReadString(in, header);
  function.line = in.Read<uint32_t>();
  if (function.symbol.empty()) in.Fail();
  return function;
}

// A sum, because the order of a block's arcs in the file differs between versions.
void AddArcs(Cursor& in, NotedFunction& function) {
  const uint32_t from = in.Read<uint32_t>();
  function.most_sites += kSitesPerLine;
  while (!in.AtEnd()) {
    const uint32_t to = in.Read<uint32_t>();
    if ((in.Read<uint32_t>() & kArcOnTree) == 0) function.counted_arcs += Crc(Crc(1, from), to);
  }
}

// A zero in place of a line comes before the name of a file.
void CountLines(Cursor& in, const Header& header, NotedFunction& function) {
  in.Read<uint32_t>();  // The block.
  while (!in.AtEnd()) {
    in.Read<uint32_t>() == 0 ? void(ReadString(in, header))
                             : void(function.most_sites += kSitesPerLine);
  }
}

bool IsSourceFile(std::string_view file) {
  constexpr std::array kExtensions = {"c", "cc", "cp", "cpp", "cxx", "c++", "C", "CPP", "cppm"};
  return llvm::is_contained(kExtensions, StringRef(BaseName(file)).rsplit('.').second);
}

// The file does not say. An object is called "a", "a.cc" or "program-a" after the source "a.cc".
// A unity file may have no function of its own, and then the object's name has to do.
std::string SourceOf(const Notes& notes) {
  const StringRef object = BaseName(notes.path.object);
  std::set<std::string_view> sources;
  for (const NotedFunction& function : notes.functions) {
    if (!IsSourceFile(function.file)) continue;
    const StringRef file = BaseName(function.file);
    for (const StringRef end : {file.rsplit('.').first, file}) {
      StringRef rest = object;
      if (rest.consume_back(end) && (rest.empty() || rest.ends_with("-"))) return function.file;
    }
    sources.insert(function.file);
  }
  return sources.size() == 1 ? std::string(*sources.begin()) : notes.path.object;
}

void LookAtFolder(Notes& notes) {
  std::error_code ignored;
  notes.written = std::filesystem::last_write_time(notes.path.file, ignored);
  for (const char* extension : {".o", ".obj"}) {
    const std::string file = notes.path.real + extension;
    if (std::filesystem::is_regular_file(file, ignored)) notes.object_file = file;
  }
}

void NameFunctions(Notes& notes) {
  notes.source = SourceOf(notes);
  for (NotedFunction& function : notes.functions) {
    const bool is_public = function.id.ident - PublicIdent(function.symbol) <= kMostIdentsSkipped;
    function.is_in_header = !IsSourceFile(function.file);
    const std::string& source = function.is_in_header ? notes.source : function.file;
    function.name = is_public ? function.symbol : LocalName(source, function.symbol);
    function.counted_arcs = (function.counted_arcs & kCountedArcsMask) | 1;
  }
}

absl::StatusOr<Notes> ReadOne(const Input& input, const ObjectPath& path) {
  Notes notes;
  notes.path = path;
  Cursor in("");
  ASSIGN_OR_RETURN(notes.header, ReadHeader(input, kNotesMagic, in));
  notes.directory = ReadString(in, notes.header);
  in.Read<uint32_t>();  // Whether gcov may mark blocks that never ran.
  size_t start = 0;
  uint32_t tag = kLinesTag;
  while (!in.AtEnd()) {
    start = in.position();
    tag = in.Read<uint32_t>();
    Cursor record = in.Part(in.Read<uint32_t>(), notes.header.length_unit());
    if (tag == kFunctionTag) notes.functions.push_back(ReadFunction(record, notes.header));
    if (notes.functions.empty() || tag >> 24 != kFunctionTag >> 24) record.Fail();
    if (tag == kArcsTag && record.ok()) AddArcs(record, notes.functions.back());
    if (tag == kLinesTag && record.ok()) CountLines(record, notes.header, notes.functions.back());
    if (!record.ok()) in.Fail();
  }
  if (!in.ok() || tag == kFunctionTag) {
    return FileError(input.name(),
                     "the .gcno file is cut short or damaged at byte " + std::to_string(start));
  }
  NameFunctions(notes);
  LookAtFolder(notes);
  return notes;
}

}  // namespace

std::string Notes::SourcePath() const {
  return (std::filesystem::path(directory) / source).lexically_normal();
}

absl::StatusOr<std::vector<Notes>> ReadNotes(const Input& input) {
  std::vector<Notes> all;
  RETURN_IF_ERROR(ForEachObjectFile(input, kNotesExtension,
                                    [&](const Input& file, const ObjectPath& path) -> absl::Status {
                                      ASSIGN_OR_RETURN(all.emplace_back(), ReadOne(file, path));
                                      return absl::OkStatus();
                                    }));
  return all;
}

std::string LocalName(std::string_view source, std::string_view symbol) {
  // Those of init_priority go on with a number, and a file may have several.
  StringRef rest = symbol;
  const bool is_initializer =
      rest.consume_front(kFileInitializer) && !rest.empty() && !llvm::isDigit(rest.front());
  return std::string(source) + ";" +
         (is_initializer ? FileInitializerName(source) : std::string(symbol));
}

}  // namespace cxxremap::gcov
