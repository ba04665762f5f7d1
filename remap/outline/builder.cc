#include "remap/outline/builder.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/outline/outline_file.h"

namespace cxxremap::outline {
namespace {

template <typename Map, typename Key, typename Entry>
Id Intern(Map& ids, const Key& key, std::vector<Entry>& table, Entry entry) {
  const auto [found, is_new] = ids.try_emplace(key, static_cast<Id>(table.size()));
  if (is_new) table.push_back(std::move(entry));
  return found->second;
}

// Translates the ids of one outline into those of a builder, copying each entry at its first use.
class Importer {
 public:
  Importer(const Outline& from, Builder& to) : from_(from), to_(to) {}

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
  void Import(Id& id, const std::vector<Entry>& table, std::vector<Id>& known,
              Translate translate) {
    known.resize(table.size());
    if (id != 0 && known[id] == 0) {
      Entry entry = table[id];
      translate(entry);
      known[id] = to_.Add(std::move(entry));
    }
    id = known[id];
  }

  void ImportString(Id& id) {
    Import(id, from_.strings, strings_, [](const std::string&) {});
  }

  void ImportFile(Id& id) {
    Import(id, from_.files, files_, [&](File& file) { ImportString(file.path); });
  }

  void ImportLine(Id& id) {
    Import(id, from_.lines, lines_, [&](Line& line) { ImportFile(line.file); });
  }

  void ImportSubprogram(Id& id) {
    Import(id, from_.subprograms, subprograms_, [&](Subprogram& subprogram) {
      ImportString(subprogram.symbol);
      ImportLine(subprogram.line);
    });
  }

  // From the outermost frame inwards, since a file could make recursion as deep as it liked.
  void ImportLocation(Id& id) {
    locations_.resize(from_.locations.size());
    llvm::SmallVector<Id> frames;
    for (Id at = id; at != 0 && locations_[at] == 0; at = from_.locations[at].inlined_at) {
      frames.push_back(at);
    }
    for (Id frame : llvm::reverse(frames)) {
      Import(frame, from_.locations, locations_, [&](Location& location) {
        location.inlined_at = locations_[location.inlined_at];
        ImportSubprogram(location.subprogram);
        ImportLine(location.line);
      });
    }
    id = locations_[id];
  }

  void ImportCondition(Condition& condition) {
    ImportLocation(condition.location);
    ImportString(condition.symbol);
  }

  void ImportFunction(Id& id) {
    Import(id, from_.functions, functions_, [&](Function& function) {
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

  const Outline& from_;
  Builder& to_;
  std::vector<Id> strings_, files_, lines_, subprograms_, locations_, functions_;
};

}  // namespace

Id Builder::Add(std::string_view text) {
  return text.empty() ? 0 : Intern(strings_, text, outline_.strings, std::string(text));
}

Id Builder::Add(const File& file) {
  return Intern(files_, std::pair(file.path, file.digest), outline_.files, file);
}

Id Builder::Add(const Line& line) {
  return Intern(lines_, std::tuple(line.file, line.number, line.scope), outline_.lines, line);
}

Id Builder::Add(const Subprogram& subprogram) {
  return Intern(subprograms_, std::pair(subprogram.symbol, subprogram.line), outline_.subprograms,
                subprogram);
}

Id Builder::Add(const Location& location) {
  const std::tuple key(location.inlined_at, location.subprogram, location.line, location.token);
  return Intern(locations_, key, outline_.locations, location);
}

Id Builder::Add(Function function) {
  const uint64_t digest = Digest(function);
  return Intern(functions_, digest, outline_.functions, std::move(function));
}

void Builder::Import(const Outline& other, absl::Span<const Unit> units) {
  Importer importer(other, *this);
  for (const Unit& unit : units) importer.ImportUnit(unit);
}

uint64_t DigestOfInputs(const Outline& outline, const Unit& unit) {
  uint64_t digest = 0;
  for (const Id id : unit.inputs) digest = digest * 31 + outline.files[id].digest;
  return digest;
}

Outline Sorted(const Outline& outline) {
  // One command may be run in two folders, on different files of one name.
  const auto key = [&](const Unit& unit) {
    return std::tuple(std::string_view(outline.strings[unit.source]), unit.command,
                      DigestOfInputs(outline, unit));
  };
  std::vector<Unit> units = outline.units;
  llvm::sort(units, [&](const Unit& a, const Unit& b) { return key(a) < key(b); });
  const auto same = [&](const Unit& a, const Unit& b) { return key(a) == key(b); };
  units.erase(std::unique(units.begin(), units.end(), same), units.end());
  Builder builder;
  builder.Import(outline, units);
  return std::move(builder).Finish();
}

}  // namespace cxxremap::outline
