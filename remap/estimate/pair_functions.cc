#include "remap/estimate/pair_functions.h"

#include <map>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/closest.h"
#include "remap/estimate/landmarks.h"

namespace cxxremap::estimate {
namespace {

constexpr int kLeastSharedPlaces = 2;

class FunctionPairing {
 public:
  FunctionPairing(Build& old_build, const Build& new_build)
      : old_(old_build),
        new_(new_build),
        new_of_old_(old_build.symbols.size()),
        old_of_new_(new_build.symbols.size()) {}

  void PairByRules(NameByRules by_rules, const std::vector<bool>& placed) {
    absl::flat_hash_map<std::string_view, const Function*> new_names;
    for (const Function* function : new_.functions) {
      new_names.emplace(new_.NameOf(*function), function);
    }
    for (const Function* function : old_.functions) {
      const auto found = new_names.find(by_rules(old_.NameOf(*function)));
      if (found == new_names.end()) continue;
      const Id symbol = old_.SymbolOf(*function);
      if (placed[symbol] && old_.symbols[symbol] != new_.SymbolOf(*found->second)) continue;
      Pair(function->name, found->second->name);
    }
  }

  // Static functions in several files may have one symbol. Their lines tell them apart.
  void PairBySymbol() {
    const auto candidates = [](const Build& build, const std::vector<Id>& partners) {
      std::vector<Candidate> all;
      for (const Function* function : build.functions) {
        const outline::Subprogram& subprogram = build.outline.subprograms[function->subprogram];
        if (partners[function->name] != 0 || subprogram.symbol == 0) continue;
        all.push_back(
            {function->name, build.symbols[subprogram.symbol], {build.lines[subprogram.line]}});
      }
      return all;
    };
    for (const auto& [a, b] :
         PairClosest(candidates(old_, new_of_old_), candidates(new_, old_of_new_))) {
      Pair(a, b);
    }
  }

  // This finds, say, the two libraries' std::function wrappers around one lambda.
  void PairByPlaces() {
    const auto old_owners = SoleOwners(old_, new_of_old_);
    std::map<std::pair<const Function*, const Function*>, int> shared;
    for (const auto& [place, new_owner] : SoleOwners(new_, old_of_new_)) {
      const auto found = old_owners.find(place);
      if (new_owner != nullptr && found != old_owners.end() && found->second != nullptr) {
        ++shared[{found->second, new_owner}];
      }
    }
    std::vector<std::tuple<int, const Function*, const Function*>> offers;
    for (const auto& [pair, count] : shared) {
      if (count >= kLeastSharedPlaces) offers.emplace_back(-count, pair.first, pair.second);
    }
    llvm::sort(offers);
    for (const auto& [count, a, b] : offers) {
      if (!Pair(a->name, b->name) || old_.SymbolOf(*a) == 0) continue;
      uint32_t& symbol = old_.symbols[old_.SymbolOf(*a)];
      if (symbol >= new_.symbols.size()) symbol = new_.SymbolOf(*b);
    }
  }

  std::vector<Id> Finish() && { return std::move(new_of_old_); }

 private:
  bool Pair(Id old_name, Id new_name) {
    if (new_of_old_[old_name] != 0 || old_of_new_[new_name] != 0) return false;
    new_of_old_[old_name] = new_name;
    old_of_new_[new_name] = old_name;
    return true;
  }

  // For each place in the unpaired functions, the one that has it, or null if several do.
  static absl::flat_hash_map<Key, const Function*> SoleOwners(const Build& build,
                                                              const std::vector<Id>& partners) {
    absl::flat_hash_map<Key, const Function*> owners;
    for (const Function* function : build.functions) {
      if (partners[function->name] != 0) continue;
      for (const Block& block : function->blocks) {
        for (const outline::Instruction& instruction : block.instructions) {
          for (const Frame& frame : Stack(build, instruction.location).frames) {
            if (!frame.in_shared_file) continue;
            const Function*& owner = owners.try_emplace(frame.inwards, function).first->second;
            if (owner != nullptr && owner->name != function->name) owner = nullptr;
          }
        }
      }
    }
    return owners;
  }

  Build& old_;
  const Build& new_;
  std::vector<Id> new_of_old_;
  std::vector<Id> old_of_new_;
};

}  // namespace

std::vector<Id> PairFunctions(NameByRules by_rules, const std::vector<bool>& placed,
                              Build& old_build, const Build& new_build) {
  FunctionPairing pairing(old_build, new_build);
  pairing.PairByRules(by_rules, placed);
  pairing.PairBySymbol();
  pairing.PairByPlaces();
  return std::move(pairing).Finish();
}

}  // namespace cxxremap::estimate
