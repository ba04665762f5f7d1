#include "remap/change/change.h"

#include <array>
#include <map>
#include <string_view>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/profile_name.h"
#include "remap/outline/excerpt.h"

namespace cxxremap::change {
namespace {

using outline::Unit;
using pairing::Candidate;
using pairing::kNew;
using pairing::kOld;
using pairing::OnTie;
using pairing::Pair;
using pairing::Pairing;
using pairing::Reason;
using pairing::Side;

// Any two libraries have some lines in common by chance, so a file with less is foreign.
constexpr double kLeastShareOfIntactLines = 0.4;

// Where the rules call a name ambiguous, its partner must have more than this share of its lines.
constexpr double kLeastLikenessIfAmbiguous = 0.5;

// Two functions that have nothing else in common must be the only ones with this many places.
constexpr int kLeastSharedPlaces = 2;

// And the new one must have more than this share of the old one's lines.
constexpr double kLeastShareOfLines = 0.2;

// The symbols that code calls, tests or takes the address of.
SymbolsOfBuild SymbolsOf(const Build& build) {
  SymbolsOfBuild symbols = {build.outline, {}};
  for (const Function* function : build.functions) {
    for (const Block& block : function->blocks) {
      for (const outline::Instruction& each : block.instructions) {
        if (each.callee != 0) symbols.others.push_back(each.callee);
      }
      llvm::append_range(symbols.others, block.references);
    }
  }
  for (const Unit& unit : build.outline.units) {
    for (const outline::Variable& variable : unit.variables) {
      llvm::append_range(symbols.others, variable.references);
    }
  }
  return symbols;
}

// A file that was reformatted has few intact lines. It is still not foreign if it defines a symbol
// that both builds spell alike, or if it is a source and no header.
void FindForeignFiles(Build& build, const Outline& other) {
  const Outline& own = build.outline;
  std::vector<double> margins(own.files.size());
  for (Id id = 1; id < own.lines.size(); ++id) {
    margins[own.lines[id].file] += (build.line_is_intact[id] ? 1 : 0) - kLeastShareOfIntactLines;
  }
  absl::flat_hash_set<std::pair<std::string_view, std::string_view>> defined_in_other;
  const auto definition = [](const Outline& outline, const outline::Subprogram& subprogram) {
    const outline::File& file = outline.files[outline.lines[subprogram.line].file];
    return std::pair<std::string_view, std::string_view>(outline.strings[file.path],
                                                         outline.strings[subprogram.symbol]);
  };
  for (const auto& each : other.subprograms) defined_in_other.insert(definition(other, each));
  for (const auto& each : own.subprograms) {
    if (defined_in_other.contains(definition(own, each))) margins[own.lines[each.line].file] = 0;
  }
  for (Id id = 1; id < own.files.size(); ++id) {
    build.file_is_foreign[id] = margins[id] < 0 && own.files[id].digest != 0 &&
                                !outline::IsSourceFile(own.strings[own.files[id].path]);
  }
}

// The lines that a function's code came from, inlined code included, as features.
std::vector<Hash> LinesOf(const Build& build, const Function& function) {
  std::vector<Hash> lines = {build.lines[build.outline.subprograms[function.subprogram].line]};
  for (const Block& block : function.blocks) {
    for (const outline::Instruction& each : block.instructions) {
      lines.push_back(build.lines[build.outline.locations[each.location].line]);
    }
  }
  llvm::erase(lines, 0);
  return pairing::AsFeatures(std::move(lines));
}

class FunctionPairer {
 public:
  FunctionPairer(const Build& old_build, const Build& new_build, const SymbolPairs& symbols,
                 const ExactMatches& matches, Pairing& pairing)
      : builds_{&old_build, &new_build}, symbols_(symbols), matches_(matches), pairing_(pairing) {
    for (const Side side : {kOld, kNew}) {
      for (const Function* function : builds_[side]->functions) {
        if (by_name_[side].try_emplace(function->name, function).second)
          functions_[side].push_back(function);
      }
    }
  }

  void TakeExactMatches() {
    for (const auto& [old_name, new_name] : matches_.names) {
      if (new_name == 0) {
        pairing_.Close(kOld, old_name);
      } else if (!LambdasContradict(old_name, new_name)) {
        pairing_.Add({old_name, new_name, Reason::kKey, /*exact=*/true});
      }
    }
    for (const Id name : matches_.taken) pairing_.Close(kNew, name);
  }

  // Static functions in several files may have one symbol. Their paths and lines tell them apart.
  void PairBySymbol() {
    for (const Reason reason : {Reason::kKey, Reason::kQualifiedName, Reason::kDeclarationLine}) {
      const auto allows = [&](Id old_name, Id new_name) {
        return SharesEnoughLines(old_name, new_name, reason);
      };
      pairing_.Run(
          {reason == Reason::kKey ? Reason::kSymbol : reason, false, OnTie::kInOrder, 0, allows},
          WithSymbolsPairedBy(reason, kOld), WithSymbolsPairedBy(reason, kNew));
    }
  }

  // This finds, say, the two libraries' std::function wrappers around one lambda.
  void PairByPlaces() {
    const auto old_owners = SoleOwners(kOld);
    std::map<std::pair<Id, Id>, int> shared;
    for (const auto& [place, new_name] : SoleOwners(kNew)) {
      const auto old_name = old_owners.find(place);
      if (new_name != 0 && old_name != old_owners.end() && old_name->second != 0)
        ++shared[{old_name->second, new_name}];
    }
    std::vector<std::tuple<int, Id, Id>> offers;
    for (const auto& [names, count] : shared) {
      if (count >= kLeastSharedPlaces) offers.emplace_back(-count, names.first, names.second);
    }
    llvm::sort(offers);
    for (const auto& [count, old_name, new_name] : offers) {
      if (SharesEnoughLines(old_name, new_name, Reason::kSourceLines))
        pairing_.Add({old_name, new_name, Reason::kSourceLines});
    }
  }

  Id SymbolOf(Side side, Id name) const {
    return builds_[side]->outline.SymbolOf(*by_name_[side].at(name));
  }

 private:
  bool LambdasContradict(Id old_name, Id new_name) const {
    const Id old_symbol = SymbolOf(kOld, old_name);
    return symbols_.follows_lambdas[old_symbol] &&
           builds_[kNew]->symbols[SymbolOf(kNew, new_name)] != old_symbol;
  }

  std::vector<Candidate> WithSymbolsPairedBy(Reason reason, Side side) const {
    const Build& build = *builds_[side];
    std::vector<Candidate> candidates;
    for (const Function* function : functions_[side]) {
      const outline::Subprogram& subprogram = build.outline.subprograms[function->subprogram];
      const Pair* pair = side == kOld ? symbols_.pairing.OfOld(subprogram.symbol)
                                      : symbols_.pairing.OfNew(subprogram.symbol);
      if (!pairing_.IsOpen(side, function->name) || !pair || pair->reason != reason) continue;
      const std::string_view file = ProfileName::Split(build.outline.NameOf(*function)).file;
      candidates.push_back(
          {function->name, pair->old_id,
           pairing::AsFeatures({build.lines[subprogram.line], llvm::xxh3_64bits(file),
                                HashOf(llvm::xxh3_64bits(BaseName(file)))})});
    }
    return candidates;
  }

  // A like name is not enough: an overload that went and one that came may have nothing to do with
  // each other. Only in a library that was replaced is the name all there is to go by.
  bool SharesEnoughLines(Id old_name, Id new_name, Reason reason) const {
    const Function& old_one = *by_name_[kOld].at(old_name);
    const Function& new_one = *by_name_[kNew].at(new_name);
    const bool is_ambiguous = matches_.ambiguous.contains(old_name);
    if (!is_ambiguous && (reason == Reason::kKey || builds_[kOld]->IsForeign(old_one))) return true;
    std::vector<Hash> old_lines = LinesOf(*builds_[kOld], old_one);
    const std::vector<Hash> new_lines = LinesOf(*builds_[kNew], new_one);
    if (reason == Reason::kSourceLines && !HasMuchOf(old_one, old_lines, new_lines)) return false;
    if (!is_ambiguous) return pairing::CountShared(old_lines, new_lines) > 0;
    // The diff pairs edited lines by their order, which is no more than the rules could go by.
    const size_t total = old_lines.size() + new_lines.size();
    llvm::erase_if(old_lines, [&](Hash line) { return !builds_[kOld]->line_is_intact[line]; });
    return pairing::Likeness(pairing::CountShared(old_lines, new_lines), total) >
           kLeastLikenessIfAmbiguous;
  }

  // Any two functions may both inline std::max. So lines count only if they are in the old
  // function's own file, or in one that was edited.
  bool HasMuchOf(const Function& old_one, std::vector<Hash> old_lines,
                 const std::vector<Hash>& new_lines) const {
    const Build& build = *builds_[kOld];
    const Outline& outline = build.outline;
    const Id own_file = outline.lines[outline.subprograms[old_one.subprogram].line].file;
    llvm::erase_if(old_lines, [&](Hash line) {
      const Id file = outline.lines[line].file;
      return file != own_file && !build.file_is_edited[file];
    });
    return pairing::CountShared(old_lines, new_lines) > kLeastShareOfLines * old_lines.size();
  }

  // For each place in the source, the name of the unpaired function that has code from there. It is
  // 0 if several have.
  absl::flat_hash_map<Hash, Id> SoleOwners(Side side) const {
    absl::flat_hash_map<Hash, Id> owners;
    for (const Function* function : builds_[side]->functions) {
      if (!pairing_.IsOpen(side, function->name)) continue;
      for (const Block& block : function->blocks) {
        for (const outline::Instruction& instruction : block.instructions) {
          for (const auto& frame : InlineStack(*builds_[side], instruction.location).frames) {
            if (frame.is_foreign) continue;
            Id& owner = owners.try_emplace(frame.inwards, function->name).first->second;
            if (owner != function->name) owner = 0;
          }
        }
      }
    }
    return owners;
  }

  const std::array<const Build*, 2> builds_;
  const SymbolPairs& symbols_;
  const ExactMatches& matches_;
  Pairing& pairing_;
  std::array<std::vector<const Function*>, 2> functions_;  // The first of each name.
  std::array<absl::flat_hash_map<Id, const Function*>, 2> by_name_;
};

}  // namespace

Change::Change(const Outline& old_outline, const Outline& new_outline, const Rules& rules,
               const ExactMatches& matches)
    : old_(old_outline),
      new_(new_outline),
      lines_(old_outline, new_outline),
      symbols_(PairSymbols(rules, lines_, SymbolsOf(old_), SymbolsOf(new_))),
      functions_(old_outline.strings.size(), new_outline.strings.size()),
      units_(old_outline.units.size(), new_outline.units.size()),
      old_bodies_(new_.functions.size()) {
  ShareLines();

  for (Id id = 1; id < new_.symbols.size(); ++id) new_.symbols[id] += old_.symbols.size();
  for (const Pair& pair : symbols_.pairing.pairs()) ShareSymbol(pair.old_id, pair.new_id);

  FunctionPairer pairer(old_, new_, symbols_, matches, functions_);
  pairer.TakeExactMatches();
  pairer.PairBySymbol();
  pairer.PairByPlaces();
  for (const Pair& pair : functions_.pairs()) {
    ShareSymbol(pairer.SymbolOf(kOld, pair.old_id), pairer.SymbolOf(kNew, pair.new_id));
  }

  PairUnits();
  PairBodies();
}

void Change::ShareLines() {
  for (Id id = 1; id < new_.lines.size(); ++id) {
    const Id old_line = lines_.OldLine(id);
    new_.lines[id] = old_line != 0 ? old_line : old_.lines.size() + id;
    if (old_line != 0 && old_.outline.lines[old_line].text == new_.outline.lines[id].text) {
      old_.line_is_intact[old_line] = new_.line_is_intact[id] = true;
    }
    const Id old_file = old_.outline.lines[old_line].file;
    const Id new_file = new_.outline.lines[id].file;
    if (old_line != 0 && old_.outline.files[old_file].digest != new_.outline.files[new_file].digest)
      old_.file_is_edited[old_file] = new_.file_is_edited[new_file] = true;
  }
  FindForeignFiles(old_, new_.outline);
  FindForeignFiles(new_, old_.outline);
}

// Does nothing if either has a partner already.
void Change::ShareSymbol(Id old_symbol, Id new_symbol) {
  if (old_symbol == 0 || new_symbol == 0) return;
  if (old_.symbol_is_shared[old_symbol] || new_.symbol_is_shared[new_symbol]) return;
  old_.symbol_is_shared[old_symbol] = new_.symbol_is_shared[new_symbol] = true;
  new_.symbols[new_symbol] = old_symbol;
}

// By the base names of their sources. Among namesakes, their functions and commands decide.
void Change::PairUnits() {
  std::array<std::vector<Candidate>, 2> candidates;
  for (const Side side : {kOld, kNew}) {
    const Outline& outline = (side == kOld ? old_ : new_).outline;
    for (const auto [position, unit] : llvm::enumerate(outline.units)) {
      const std::string_view source = outline.strings[unit.source];
      std::vector<Hash> features = {unit.command, llvm::xxh3_64bits(source)};
      for (const Id id : unit.functions) {
        const Id name = outline.functions[id].name;
        const Pair* pair = side == kOld ? functions_.OfOld(name) : functions_.OfNew(name);
        if (pair != nullptr) features.push_back(pair->old_id);
      }
      candidates[side].push_back({static_cast<uint32_t>(position),
                                  llvm::xxh3_64bits(BaseName(source)),
                                  pairing::AsFeatures(std::move(features))});
    }
  }
  units_.Run({Reason::kSymbol, false, OnTie::kInOrder}, candidates[kOld], candidates[kNew]);
}

void Change::PairBodies() {
  // One name may have another body in each unit, so a body's counterpart is that in the old unit.
  absl::flat_hash_set<const Function*> has_new_body;
  for (const Pair& units : units_.pairs()) {
    absl::flat_hash_map<Id, const Function*> old_ones;
    for (const Id id : old_.outline.units[units.old_id].functions) {
      const Function& function = old_.outline.functions[id];
      old_ones[function.name] = old_.functions[old_.PositionOf(function)];
    }
    for (const Id id : new_.outline.units[units.new_id].functions) {
      const Function& function = new_.outline.functions[id];
      const Pair* names = functions_.OfNew(function.name);
      const auto old_one = names != nullptr ? old_ones.find(names->old_id) : old_ones.end();
      if (old_one == old_ones.end()) continue;
      auto& bodies = old_bodies_[new_.PositionOf(function)];
      if (!llvm::is_contained(bodies, old_one->second)) bodies.push_back(old_one->second);
      has_new_body.insert(old_one->second);
    }
  }

  // The others have moved to another unit, or are inline functions that another unit now uses too.
  absl::flat_hash_map<Id, std::vector<const Function*>> by_name;
  for (const Function* function : old_.functions) by_name[function->name].push_back(function);
  const auto line_of = [](const Build& build, const Function* function) {
    return build.lines[build.outline.subprograms[function->subprogram].line];
  };
  constexpr size_t kMostBodies = 64;  // Keeps the time linear for thousands of `main` functions.
  for (auto [function, bodies] : llvm::zip(new_.functions, old_bodies_)) {
    const Pair* names = functions_.OfNew(function->name);
    if (!bodies.empty() || names == nullptr) continue;
    for (const Function* old_one : llvm::ArrayRef(by_name[names->old_id]).take_front(kMostBodies)) {
      if (!has_new_body.contains(old_one) || line_of(old_, old_one) == line_of(new_, function))
        bodies.push_back(old_one);
    }
  }
}

}  // namespace cxxremap::change
