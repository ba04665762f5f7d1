// What clang's instrumentation saw of a build. It has two halves: a source map, which says which
// lines and functions the sources have, and the control-flow graph of each instrumented function,
// with the places of its counters. That is all that estimating needs of a build.

#ifndef REMAP_OUTLINE_OUTLINE_H_
#define REMAP_OUTLINE_OUTLINE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cxxremap::outline {

// A position in one of an Outline's tables. Each starts with a blank entry, so 0 means "none".
using Id = uint32_t;

struct File {
  Id path = 0;          // In `strings`.
  uint64_t digest = 0;  // A hash of its bytes, or 0 if it could not be read.
};

// A source line that some code came from. It has hashes in place of text.
struct Line {
  Id file = 0;  // Its path is only the base name.
  uint32_t number = 0;
  uint32_t scope = 0;   // A hash of the unqualified name of the function that it is in.
  uint32_t text = 0;    // A hash of its tokens, in order.
  uint64_t tokens = 0;  // One bit for each token, so that an edited line still looks like itself.
};

// A function as the debug info knows it, whether it was inlined or not.
struct Subprogram {
  Id symbol = 0;  // In `strings`.
  Id line = 0;
};

struct SourceMap {
  std::vector<std::string> strings{1};
  std::vector<File> files{1};
  std::vector<Line> lines{1};
  std::vector<Subprogram> subprograms{1};
};

// Where an instruction came from, as in LLVM's DILocation.
struct Location {
  Id inlined_at = 0;  // The location of the call that was inlined, which is an earlier one.
  Id subprogram = 0;
  Id line = 0;
  uint16_t token = 0;  // A hash of the token at its column. Unlike the column, it survives edits.
  uint32_t discriminator = 0;  // As the IR has it. Only in a function that IsForSamples().
};

struct Instruction {
  uint16_t opcode = 0;    // A hash.
  uint16_t operands = 0;  // A hash of its predicate, integer types and constants.
  Id location = 0;
  Id callee = 0;  // In `strings`, for a direct call.
};

// What a branch, switch or select decides on.
struct Condition {
  Id location = 0;
  uint16_t test = 0;       // A hash that a comparison shares with its negation.
  bool negated = false;    // It is `!=`, `>` or `>=`.
  bool equality = false;   // It is `==` or `!=`.
  bool with_null = false;  // It compares a pointer with null.

  // What it is computed from, which tells `n < 10` from `n < 99`. An outline of version 1 has none.
  uint16_t expression = 0;  // A hash of those instructions, without the positions of any fields.
  uint16_t fields = 0;      // A hash of those positions, which a new member of a class shifts.
  Id symbol = 0;            // In `strings`: the first variable or function that they name.
};

struct Edge {
  uint32_t target = 0;           // In the function's `blocks`.
  uint32_t case_value = 0;       // A hash; 0 but for a switch's cases.
  uint32_t expected_weight = 0;  // From __builtin_expect, or 0.
};

enum class Terminator : uint8_t {
  kReturn,
  kDeadEnd,  // `unreachable` or `resume`.
  kBranch,   // The edges are "true", then "false".
  kSwitch,   // The first edge is the default.
  kInvoke,   // The edges are "normal", then "unwind".
  kOther,
};

inline constexpr uint32_t kNoCounter = UINT32_MAX;

struct Block {
  std::vector<Instruction> instructions;  // Without phis, allocas, markers and plain jumps.
  std::vector<Edge> edges;
  Terminator terminator = Terminator::kOther;
  Condition condition;
  uint32_t counter = kNoCounter;

  // In `strings`: the functions and variables whose addresses it uses, other than to call them.
  std::vector<Id> references;
};

// A `select` instruction. Its counter has how often the condition held.
struct Select {
  uint32_t block = 0;
  uint32_t counter = 0;
  Condition condition;
};

// A place whose values are profiled.
struct Site {
  uint32_t block = 0;
  Id location = 0;
};

struct Function {
  // It is not instrumented, but as clang's sample loader sees it: nothing is inlined into it yet.
  // Its name is spelled as if it were instrumented, and it has no hash, selects or sites.
  bool IsForSamples() const { return counters == 0; }

  Id name = 0;  // In `strings`, as its record spells it.
  Id subprogram = 0;
  uint64_t hash = 0;
  uint32_t counters = 0;
  std::vector<Block> blocks;  // The entry is first.
  std::vector<Select> selects;
  std::array<std::vector<Site>, 3> sites;  // As InstrRecord::value_sites.

  // These are known only if it IsForSamples().
  bool is_never_inlined = false;
  bool is_cold_without_samples = false;  // As under -fprofile-sample-accurate.
};

// A variable that starts out with addresses in it, as a vtable or a table of handlers does.
struct Variable {
  Id symbol = 0;
  std::vector<Id> references;  // As in Block.
};

inline constexpr unsigned kFirstClangWithVTables = 19;

// One compile, and what it gave.
struct Unit {
  Id source = 0;         // In `strings`.
  uint64_t command = 0;  // A hash of the arguments and of the compiler's version.
  bool failed = false;
  uint32_t clang_version = 0;
  uint64_t flags = 0;             // As in the version word of a raw profile.
  bool profiles_vtables = false;  // The command does. Their sites are outlined either way.
  std::vector<Id> inputs;         // In `files`: all that the compiler read.
  std::vector<Id> functions;
  std::vector<Id> vtables;  // In `strings`.

  bool has_references = false;  // An outline of version 1 has none, here or in its blocks.
  std::vector<Variable> variables;

  // A hash of its IR, by which the plugin sees that a module is unchanged. Only the plugin sets it,
  // and leaves `command` and `inputs` empty.
  uint64_t ir_digest = 0;
};

struct Outline : SourceMap {
  std::string_view NameOf(const Function& function) const { return strings[function.name]; }
  Id SymbolOf(const Function& function) const { return subprograms[function.subprogram].symbol; }

  // Whether some of its functions are. A unit may have each function in both forms.
  bool IsForSamples() const {
    return std::any_of(functions.begin() + 1, functions.end(),
                       [](const Function& each) { return each.IsForSamples(); });
  }

  template <typename Entry>
  const Entry& At(Id id) const {
    return std::get<const std::vector<Entry>&>(
        std::tie(strings, files, lines, subprograms, locations, functions, units))[id];
  }

  std::vector<Location> locations{1};
  std::vector<Function> functions{1};  // Two may share a name and hash, if their lines differ.
  std::vector<Unit> units;
};

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_OUTLINE_H_
