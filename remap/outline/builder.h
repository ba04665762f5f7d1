#ifndef REMAP_OUTLINE_BUILDER_H_
#define REMAP_OUTLINE_BUILDER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "llvm/ADT/StringMap.h"
#include "remap/outline/outline.h"

namespace cxxremap::outline {

// Fills an outline's tables, each with one copy of every entry.
class Builder {
 public:
  Id Add(std::string_view text);
  Id Add(const File& file);
  Id Add(const Line& line);
  Id Add(const Subprogram& subprogram);
  Id Add(const Location& location);
  Id Add(Function function);
  void AddUnit(Unit unit) { outline_.units.push_back(std::move(unit)); }

  // Copies these units of another outline, with all that they refer to.
  void Import(const Outline& other, absl::Span<const Unit> units);

  Outline Finish() && { return std::move(outline_); }

 private:
  Outline outline_;
  llvm::StringMap<Id> strings_;
  absl::flat_hash_map<std::pair<Id, uint64_t>, Id> files_;
  absl::flat_hash_map<std::tuple<Id, uint32_t, uint32_t>, Id> lines_;
  absl::flat_hash_map<std::pair<Id, Id>, Id> subprograms_;
  absl::flat_hash_map<std::tuple<Id, Id, Id, uint16_t, uint32_t>, Id> locations_;
  absl::flat_hash_map<uint64_t, Id> functions_;
};

// For the hashes of 16 bits, such as Instruction::opcode.
uint16_t ShortHash(std::string_view text);

// The same outline with only its instrumented functions.
std::shared_ptr<const Outline> ForCounters(std::shared_ptr<const Outline> outline);

// The same outline with only the functions that are for samples, if it has any.
std::shared_ptr<const Outline> ForSamples(std::shared_ptr<const Outline> outline);

// Equal for units whose sources and headers have the same bytes.
uint64_t DigestOfInputs(const Outline& outline, const Unit& unit);

// The same outline in an order that depends on its content alone, with each unit once.
Outline Sorted(const Outline& outline);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_BUILDER_H_
