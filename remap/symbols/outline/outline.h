// What clang's instrumentation saw of a build: each function's name, hash and control-flow graph,
// where its counters are, and where its code came from. It is all that estimating needs of a build.

#ifndef REMAP_SYMBOLS_OUTLINE_OUTLINE_H_
#define REMAP_SYMBOLS_OUTLINE_OUTLINE_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace cxxremap::outline {

// A position in one of an Outline's tables. Each starts with a blank entry, so 0 means "none".
using Id = uint32_t;

struct File {
  Id path = 0;          // In `strings`.
  uint64_t digest = 0;  // Of its bytes.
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

struct Location {
  Id inlined_at = 0;  // An earlier location.
  Id subprogram = 0;
  Id line = 0;
  uint16_t token = 0;  // Stands for the column: a hash of the token there, which edits do not move.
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
  uint16_t test = 0;     // A hash that a comparison shares with its negation.
  bool negated = false;  // It is `!=`, `>` or `>=`.
  bool equality = false;
  bool with_null = false;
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
  kSwitch,
  kInvoke,  // The edges are "normal", then "unwind".
  kOther,
};

inline constexpr uint32_t kNoCounter = UINT32_MAX;

struct Block {
  std::vector<Instruction> instructions;  // Without phis, allocas, markers and plain jumps.
  std::vector<Edge> edges;
  Terminator terminator = Terminator::kOther;
  Condition condition;
  uint32_t counter = kNoCounter;
};

// Its counter has how often the condition held.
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
  Id name = 0;  // In `strings`, as its record spells it.
  Id subprogram = 0;
  uint64_t hash = 0;
  uint32_t counters = 0;
  std::vector<Block> blocks;  // The entry is first.
  std::vector<Select> selects;
  std::array<std::vector<Site>, 3> sites;  // As InstrRecord::value_sites.
};

inline constexpr unsigned kFirstClangWithVTables = 19;

// One compile command, and what it gave.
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
};

struct Outline {
  std::vector<std::string> strings{1};
  std::vector<File> files{1};
  std::vector<Line> lines{1};
  std::vector<Subprogram> subprograms{1};
  std::vector<Location> locations{1};
  std::vector<Function> functions{1};  // Two may share a name and hash, if their lines differ.
  std::vector<Unit> units;
};

}  // namespace cxxremap::outline

#endif  // REMAP_SYMBOLS_OUTLINE_OUTLINE_H_
