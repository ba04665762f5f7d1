#include "remap/symbols/gcc_notes.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/gcda/naming.h"
#include "remap/formats/gcda/notes.h"
#include "remap/support/status.h"
#include "remap/symbols/collector.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

// The counts are ignored if they are stale, damaged or missing for some objects.
std::shared_ptr<const Profile> ProfileOfBuild(const Input& input,
                                              const std::vector<gcov::Notes>& notes) {
  absl::StatusOr<std::vector<gcov::Counts>> counts = gcov::ReadCounts(input);
  if (!counts.ok() || counts->empty()) return nullptr;
  absl::flat_hash_set<std::pair<std::string, uint32_t>> unclaimed;
  for (const gcov::Notes& object : notes) {
    if (!object.functions.empty()) unclaimed.emplace(object.path.object, object.header.stamp);
  }
  for (const gcov::Counts& object : *counts) {
    if (unclaimed.erase({object.path.object, object.header.stamp}) == 0) return nullptr;
  }
  if (!unclaimed.empty()) return nullptr;
  gcov::NameFromOldNotes(notes, *counts);
  return std::make_shared<GcdaProfile>(input.name(), *std::move(counts));
}

Symbols SymbolsOf(std::vector<gcov::Notes> notes) {
  Collector out;
  out.NoteLevel(InstrumentationLevel::kIr);
  for (const gcov::Notes& object : notes) {
    for (const gcov::NotedFunction& function : object.functions) {
      out.AddBodyHash(ProfileKind::kGcda, function.name,
                      gcov::BodyHashOf(function.id.cfg_checksum, function.counted_arcs));
    }
  }
  Symbols symbols = std::move(out).Finish();
  symbols.gcc_notes = std::make_shared<std::vector<gcov::Notes>>(std::move(notes));
  return symbols;
}

// "g++ a.cc -o tool" leaves no object, but "tool" and "tool-a.gcno".
bool HasObjectOrProgram(const gcov::Notes& notes) {
  if (!notes.object_file.empty()) return true;
  const fs::path path = notes.path.real;
  const std::string name = path.filename().string() + "-";
  std::error_code ignored;
  for (size_t end = 0; (end = name.find('-', end + 1)) != std::string::npos;) {
    if (fs::is_regular_file(path.parent_path() / name.substr(0, end), ignored)) return true;
  }
  return false;
}

// What no two current objects of one program can share: a source file, and the public functions
// defined in it.
std::vector<std::string> ContentsOf(const gcov::Notes& notes) {
  std::vector<std::string> contents = {notes.SourcePath()};
  for (const gcov::NotedFunction& function : notes.functions) {
    if (!function.is_local() && !function.is_in_header && function.symbol != "main") {
      contents.push_back(function.symbol);
    }
  }
  return contents;
}

// Notes are left over from an earlier build if their object or source is gone, and newer notes,
// which have both, have taken their place. Returns a warning for each that it removes.
std::vector<std::string> RemoveLeftOverNotes(std::vector<gcov::Notes>& all) {
  const auto is_intact = [](const gcov::Notes& notes) {
    std::error_code ignored;
    return HasObjectOrProgram(notes) && fs::exists(notes.SourcePath(), ignored);
  };
  const auto intact_count = static_cast<size_t>(llvm::count_if(all, is_intact));
  if (intact_count == 0 || intact_count == all.size()) return {};

  absl::flat_hash_map<std::string, std::pair<fs::file_time_type, std::string>> newest;
  for (const gcov::Notes& notes : llvm::make_filter_range(all, is_intact)) {
    for (std::string& content : ContentsOf(notes)) {
      const std::pair own(notes.written, notes.path.file);
      auto& known = newest.emplace(std::move(content), own).first->second;
      known = std::max(known, own);
    }
  }
  std::vector<std::string> warnings;
  llvm::erase_if(all, [&](const gcov::Notes& notes) {
    if (is_intact(notes)) return false;
    for (const std::string& content : ContentsOf(notes)) {
      const auto found = newest.find(content);
      if (found == newest.end() || found->second.first <= notes.written) continue;
      warnings.push_back(notes.path.file + ": left out, as its object or source is gone and " +
                         found->second.second + " has taken its place");
      return true;
    }
    return false;
  });
  return warnings;
}

// An instrumented object has an array for each kind of counter that a function has, such as
// "__gcov4.main" for the call targets of main(). One that cannot be read simply shows nothing.
void ReadValueSizes(gcov::Notes& notes) {
  constexpr uint64_t kBytesOfSite = 3 * sizeof(uint64_t);
  if (notes.object_file.empty()) return;
  const absl::StatusOr<Input> input = Input::Read(notes.object_file);
  if (!input.ok() || !llvm::StringRef(input->bytes()).starts_with("\177ELF")) return;
  const auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createELFObjectFile(
      llvm::MemoryBufferRef(llvm::StringRef(input->bytes()), notes.object_file)));
  if (!object) return;

  NameMap<gcov::ValueSizes> sizes;
  for (const llvm::object::ELFSymbolRef symbol : (*object)->symbols()) {
    llvm::StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    uint8_t kind = 0;
    if (!name.consume_front("__gcov") || name.consumeInteger(10, kind) || name.empty() ||
        kind >= gcov::ValueSizes().size()) {
      continue;
    }
    const bool has_sites = gcov::HaveSites(static_cast<gcov::CounterKind>(kind));
    sizes[name.drop_front()][kind] = std::min<uint64_t>(
        symbol.getSize() / (has_sites ? kBytesOfSite : sizeof(uint64_t)), gcov::kMostEmptySites);
  }
  // Without a counter for its first run, the function was compiled to count arcs alone.
  for (gcov::NotedFunction& function : notes.functions) {
    const auto found = sizes.find(function.symbol);
    if (found != sizes.end() && found->second.back() != 0) function.value_sizes = found->second;
  }
}

}  // namespace

std::vector<std::string> PrepareGccBuild(Symbols& file) {
  if (file.gcc_notes == nullptr) return {};
  std::vector<std::string> warnings = RemoveLeftOverNotes(*file.gcc_notes);
  if (!warnings.empty()) file = SymbolsOf(std::move(*file.gcc_notes));
  llvm::for_each(*file.gcc_notes, ReadValueSizes);
  return warnings;
}

bool IsGccNotes(const Input& input) {
  return input.is_folder() || gcov::HasHeader(input.bytes(), gcov::kNotesMagic);
}

absl::StatusOr<Symbols> ReadGccNotes(const Input& input) {
  ASSIGN_OR_RETURN(std::vector<gcov::Notes> notes, gcov::ReadNotes(input));
  if (notes.empty()) {
    return FileError(input.name(),
                     "Is a directory, and has no .gcno file to take names from; GCC writes "
                     "those under -ftest-coverage");
  }
  std::shared_ptr<const Profile> profile = ProfileOfBuild(input, notes);
  Symbols symbols = SymbolsOf(std::move(notes));
  symbols.profile = std::move(profile);
  return symbols;
}

}  // namespace cxxremap
