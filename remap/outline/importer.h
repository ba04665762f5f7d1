#ifndef REMAP_OUTLINE_IMPORTER_H_
#define REMAP_OUTLINE_IMPORTER_H_

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/outline/builder.h"
#include "remap/outline/outline_file.h"

namespace cxxremap::outline {

// Translates the ids of one outline into those of a builder, copying each entry at its first use.
// The source is an Outline or an OutlineFile.
template <typename Source>
class Importer {
 public:
  Importer(Source& from, Builder& to) : from_(from), to_(to) {}

  void ImportUnit(Unit unit) {
    ImportString(unit.source);
    for (Id& id : unit.inputs) ImportFile(id);
    for (Id& id : unit.functions) ImportFunction(id);
    for (Id& id : unit.vtables) ImportString(id);
    for (Variable& variable : unit.variables) {
      ImportString(variable.symbol);
      for (Id& id : variable.references) ImportString(id);
    }
    to_.AddUnit(std::move(unit));
  }

 private:
  // `translate` gets a copy of the entry, and replaces the ids in it.
  template <typename Entry, typename Translate>
  void Import(Id& id, Translate translate) {
    if (id == 0) return;
    if (const Id known = Known<Entry>(id)) {
      id = known;
      return;
    }
    Entry entry = from_.template At<Entry>(id);
    translate(entry);
    const Id added = to_.Add(std::move(entry));
    known_[kTableOf<Entry>].emplace(std::exchange(id, added), added);
  }

  template <typename Entry>
  Id Known(Id id) const {
    const auto found = known_[kTableOf<Entry>].find(id);
    return found != known_[kTableOf<Entry>].end() ? found->second : 0;
  }

  void ImportString(Id& id) {
    Import<std::string>(id, [](const std::string&) {});
  }

  void ImportFile(Id& id) {
    Import<File>(id, [&](File& file) { ImportString(file.path); });
  }

  void ImportLine(Id& id) {
    Import<Line>(id, [&](Line& line) { ImportFile(line.file); });
  }

  void ImportSubprogram(Id& id) {
    Import<Subprogram>(id, [&](Subprogram& subprogram) {
      ImportString(subprogram.symbol);
      ImportLine(subprogram.line);
    });
  }

  // From the outermost frame inwards, since a file could make recursion as deep as it liked.
  void ImportLocation(Id& id) {
    llvm::SmallVector<Id> frames;
    for (Id at = id; at != 0 && Known<Location>(at) == 0;
         at = from_.template At<Location>(at).inlined_at) {
      frames.push_back(at);
    }
    for (Id frame : llvm::reverse(frames)) {
      Import<Location>(frame, [&](Location& location) {
        location.inlined_at = Known<Location>(location.inlined_at);
        ImportSubprogram(location.subprogram);
        ImportLine(location.line);
      });
    }
    id = Known<Location>(id);
  }

  void ImportCondition(Condition& condition) {
    ImportLocation(condition.location);
    ImportString(condition.symbol);
  }

  void ImportFunction(Id& id) {
    Import<Function>(id, [&](Function& function) {
      ImportString(function.name);
      ImportSubprogram(function.subprogram);
      for (Block& block : function.blocks) {
        for (Instruction& instruction : block.instructions) {
          ImportLocation(instruction.location);
          ImportString(instruction.callee);
        }
        ImportCondition(block.condition);
        for (Id& reference : block.references) ImportString(reference);
      }
      for (Select& select : function.selects) ImportCondition(select.condition);
      for (std::vector<Site>& sites : function.sites) {
        for (Site& site : sites) ImportLocation(site.location);
      }
    });
  }

  Source& from_;
  Builder& to_;
  std::array<absl::flat_hash_map<Id, Id>, kTables> known_;
};

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_IMPORTER_H_
