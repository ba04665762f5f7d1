// Names out of anything that holds them. docs/names.md says what each kind of file yields.

#ifndef REMAP_SYMBOLS_SYMBOLS_H_
#define REMAP_SYMBOLS_SYMBOLS_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/formats/profile.h"
#include "remap/names/name_map.h"
#include "remap/support/input.h"

namespace cxxremap {

namespace outline {
struct Outline;
}

namespace gcov {
struct Notes;
}

// A function's control-flow hash. One name may have several, as with context-sensitive counters.
struct BodyHash {
  std::string_view name;
  uint64_t hash = 0;
};

// The shape of one record in every profile that an instrumented binary writes.
struct InstrumentedRecord {
  std::string_view name;
  uint64_t hash = 0;
  uint32_t counters = 0;
  std::array<uint16_t, 3> value_sites = {};  // Call targets, memory-operation sizes, vtables.
  uint32_t bitmap_bytes = 0;
};

// An entry of a symbol table.
struct LinkedSymbol {
  std::string_view name;    // As in Symbols::names.
  std::string_view source;  // If it is local: the base name of its file, where the table has that.
  Linkage binding;          // In the linked program.
  bool is_function;
  std::string_view compile_unit = {};  // Of a function, if there is debug info.
};

// GCC's debug information has no symbol for a local C++ function, so a sample profile knows its
// inlined copies by a plain name, such as "Mix" for geo::Mix(int).
struct PlainFunction {
  std::string_view name;      // "FILE;Mix", with the file that defines it.
  std::string_view stand_in;  // For rules to act on: "_ZN3geo3MixEv". May be empty.
};

// Where clang put the counters: -fprofile-generate, or -fprofile-instr-generate.
enum class InstrumentationLevel : uint8_t { kIr, kFrontEnd };

// What one file says about a build. Every view in it is valid while any copy lives.
struct Symbols {
  // Functions, variables and vtables, spelled "file;symbol" if they are local to a known file.
  // A list keeps its order and its repeats. Any other file gives each name once.
  std::vector<std::string_view> names;

  // The file is a build product that has no trace of the functions that were inlined everywhere.
  bool lacks_inlined = false;

  // From GCC's debug information, for its sample profiles. The map takes one of `names` to the same
  // with the included file that defines it: "a.cc;_ZL4stepi" to "h.h;_ZL4stepi".
  std::vector<PlainFunction> plain_functions;
  NameMap<std::string_view> by_defining_file;

  // Of an outline: the symbol of every function that its code came from. That includes those which
  // were inlined everywhere before the instrumentation, and so are not among `names`.
  std::vector<std::string_view> source_symbols;

  // What the symbol tables define, as opposed to debug information. Empty if the file has none.
  std::vector<LinkedSymbol> linked;

  // A name is local if and only if it has a file, unless it is one of `of_unknown_linkage`.
  bool shows_linkage = false;
  std::vector<std::string_view> of_unknown_linkage;

  // The files are spelled as the compiler was given them. DWARF's are normalised and prefix-mapped.
  bool has_given_paths = false;

  // It has been through a linker, which may have made external functions static.
  bool may_be_internalized = false;

  // Which kind of profile has hashes that compare with `body_hashes`: kInstrumentation, or kSample
  // for pseudo-probe checksums. Empty if the file has none.
  std::optional<ProfileKind> body_hash_kind;
  std::vector<BodyHash> body_hashes;

  // Empty unless the file is instrumented. No two have the same name and hash.
  std::vector<InstrumentedRecord> records;

  // Of an instrumented build or its profile, if the file shows it.
  std::optional<InstrumentationLevel> level;

  // The major version of the clang that made the file, if it shows that. Where only the format
  // shows it, as in a raw profile or a binary that has lost its notes, the oldest that has the
  // format.
  std::optional<unsigned> clang_version;

  // Null unless the file is a profile. It has the weights, and the hashes that have no name.
  std::shared_ptr<const Profile> profile;

  // Null unless the file is an outline.
  std::shared_ptr<const outline::Outline> outline;

  // Null unless the file is GCC's .gcno, or a folder of those.
  std::shared_ptr<std::vector<gcov::Notes>> gcc_notes;

  // Each is a line that starts with the file's name.
  std::vector<std::string> warnings;

  std::shared_ptr<const void> storage;
};

// Recognises the file by its content. "-" is standard input.
absl::StatusOr<Symbols> ReadSymbols(const std::string& path);
absl::StatusOr<Symbols> ReadSymbols(const Input& input);

// The least `clang_version` among the files that are not profiles.
std::optional<unsigned> OldestClang(const std::vector<Symbols>& files);

// A sample profile also names the functions that were inlined everywhere.
void AddSourceSymbolsToNames(Symbols& file);

// "Mix" for the symbol of geo::Mix<int>(int), and any other text as it is.
std::string PlainNameOf(std::string_view symbol);

// The name as sample profiles, BOLT and linkers know it: they do not say which file a local symbol
// is in. Look their names up among these, or two static functions of one name are ambiguous. A name
// with ".__uniq.N" keeps its file, which lets `path` rules settle that number.
std::string_view WithoutFile(std::string_view name);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_SYMBOLS_H_
