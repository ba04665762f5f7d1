// Made-up outlines, for tests that need no compiler.

#ifndef REMAP_OUTLINE_TEST_OUTLINE_H_
#define REMAP_OUTLINE_TEST_OUTLINE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/profile_name.h"
#include "remap/outline/builder.h"

namespace cxxremap::outline {

// A block with one instruction, on a source line of its own. The first word of the line is its
// opcode, and all of the line its operands. A block with two targets branches.
struct TestBlock {
  std::string line;
  std::vector<uint32_t> targets = {};
  std::string callee = {};
  std::string reference = {};
};

// Every block has a counter, so a function's record lists the count of each block.
struct TestFunction {
  std::string name;  // "[file;]symbol"
  std::vector<TestBlock> blocks;
  uint64_t hash = 0;  // By default, one of its graph.
};

struct TestUnit {
  std::string source;
  std::vector<TestFunction> functions;
};

class TestOutliner {
 public:
  Outline Of(const std::vector<TestUnit>& units) && {
    for (const TestUnit& each : units) AddUnit(each);
    return std::move(out_).Finish();
  }

 private:
  static uint64_t HashOf(llvm::StringRef text) { return llvm::xxh3_64bits(text); }

  void AddUnit(const TestUnit& given) {
    std::string text;
    for (const TestFunction& function : given.functions) {
      for (const TestBlock& block : function.blocks) text += block.line + "\n";
    }
    Unit unit;
    unit.source = out_.Add(given.source);
    unit.has_references = true;
    unit.inputs = {file_ = out_.Add(File{out_.Add(BaseName(given.source)), HashOf(text)})};
    line_number_ = 0;
    for (const TestFunction& each : given.functions) unit.functions.push_back(AddFunction(each));
    out_.AddUnit(std::move(unit));
  }

  Id AddLine(llvm::StringRef text) {
    Line line = {file_, ++line_number_, 0, static_cast<uint32_t>(HashOf(text))};
    for (const llvm::StringRef word : llvm::split(text, ' '))
      line.tokens |= uint64_t{1} << (HashOf(word) >> 58);
    return out_.Add(line);
  }

  Id AddFunction(const TestFunction& given) {
    const std::string symbol = given.name.substr(given.name.rfind(';') + 1);
    Function function;
    function.name = out_.Add(given.name);
    function.counters = given.blocks.size();
    for (const TestBlock& each : given.blocks) {
      const Id line = AddLine(each.line);
      if (function.blocks.empty())
        function.subprogram = out_.Add(Subprogram{out_.Add(symbol), line});
      const Instruction instruction = {
          static_cast<uint16_t>(HashOf(llvm::StringRef(each.line).split(' ').first)),
          static_cast<uint16_t>(HashOf(each.line)),
          out_.Add(Location{0, function.subprogram, line}), out_.Add(each.callee)};
      Block& block = function.blocks.emplace_back();
      block.counter = function.blocks.size() - 1;
      block.instructions = {instruction};
      for (const uint32_t target : each.targets) {
        block.edges.push_back({target});
        function.hash = function.hash * 31 + target;
      }
      if (!each.reference.empty()) block.references = {out_.Add(each.reference)};
      if (each.targets.empty()) block.terminator = Terminator::kReturn;
      if (each.targets.size() != 2) continue;
      block.terminator = Terminator::kBranch;
      block.condition = {instruction.location, instruction.opcode};
      block.condition.expression = instruction.operands;
    }
    if (given.hash != 0) function.hash = given.hash;
    return out_.Add(std::move(function));
  }

  Builder out_;
  Id file_ = 0;
  uint32_t line_number_ = 0;
};

inline Outline MakeTestOutline(const std::vector<TestUnit>& units) {
  return TestOutliner().Of(units);
}

// The first function of this name.
inline const Function& FunctionNamed(const Outline& outline, std::string_view name) {
  size_t id = 1;
  while (outline.NameOf(outline.functions.at(id)) != name) ++id;
  return outline.functions[id];
}

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_TEST_OUTLINE_H_
