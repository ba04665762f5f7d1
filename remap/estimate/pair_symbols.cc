#include "remap/estimate/pair_symbols.h"

#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/estimate/closest.h"
#include "remap/estimate/name_parts.h"

namespace cxxremap::estimate {
namespace {

// The function symbols of one build.
class SymbolList {
 public:
  explicit SymbolList(const Build& build) : build_(build), lines_(build.outline.strings.size()) {
    std::vector<bool> is_symbol(lines_.size());
    for (const outline::Subprogram& subprogram : build.outline.subprograms) {
      is_symbol[subprogram.symbol] = true;
      lines_[subprogram.symbol] = build.lines[subprogram.line];
    }
    for (const Function* function : build.functions) {
      for (const Block& block : function->blocks) {
        for (const auto& instruction : block.instructions) is_symbol[instruction.callee] = true;
      }
    }
    for (Id id = 1; id < is_symbol.size(); ++id) {
      if (!is_symbol[id]) continue;
      ids.push_back(id);
      names.emplace_back(build.outline.strings[id]);
      if (lines_[id] == 0 || !MayHaveLambda(names.back())) continue;
      if (const Key lambda = PartsOf(id).own_lambda) {
        line_of_lambda_.try_emplace(lambda, lines_[id]);
        lines_with_lambdas.insert(lines_[id]);
      }
    }
  }

  // As both builds number it; 0 if there is none.
  uint32_t LineOf(Id symbol) const { return lines_[symbol]; }

  NameParts PartsOf(Id symbol) { return SplitName(build_.outline.strings[symbol], parser_); }

  // The line of each lambda in a name, or 0.
  std::vector<uint32_t> LambdaLines(const NameParts& parts) const {
    std::vector<uint32_t> lines;
    for (const Key lambda : parts.lambdas) {
      const auto found = line_of_lambda_.find(lambda);
      lines.push_back(found != line_of_lambda_.end() ? found->second : 0);
    }
    return lines;
  }

  std::vector<Id> ids;
  std::vector<std::string_view> names;
  absl::flat_hash_set<uint32_t> lines_with_lambdas;

 private:
  const Build& build_;
  Parser parser_;
  std::vector<uint32_t> lines_;
  absl::flat_hash_map<Key, uint32_t> line_of_lambda_;
};

class SymbolPairing {
 public:
  SymbolPairing(const Build& old_build, const Build& new_build)
      : old_(old_build),
        new_(new_build),
        new_of_old_(old_build.symbols.size()),
        old_of_new_(new_build.symbols.size()) {}

  std::vector<bool> PairByRules(const Rules& rules) {
    std::vector<bool> placed(new_of_old_.size());
    const Mapping mapping(Index(rules, new_.names), old_.names);
    for (size_t i = 0; i < mapping.size(); ++i) {
      const Match match = mapping.match(i);
      if (!match.found()) continue;
      const Id a = old_.ids[i];
      const Id b = new_.ids[match.position];
      const bool has_lambda = MayHaveLambda(old_.names[i]);
      const Key before = has_lambda ? SurvivingLambdas(old_, old_.PartsOf(a)) : 0;
      const Key after = has_lambda ? SurvivingLambdas(new_, new_.PartsOf(b)) : 0;
      placed[a] = before != 0 || after != 0;
      if (before == after) Pair(a, b);
    }
    return placed;
  }

  void PairTheRest() {
    std::vector<Unpaired> old_ones = FindUnpaired(old_, new_of_old_);
    std::vector<Unpaired> new_ones = FindUnpaired(new_, old_of_new_);
    for (const auto group : {&Unpaired::by_name, &Unpaired::by_line}) {
      for (const auto& [a, b] : PairClosest(Candidates(old_ones, group, new_of_old_),
                                            Candidates(new_ones, group, old_of_new_))) {
        Pair(a, b);
      }
    }
  }

  const std::vector<Id>& new_of_old() const { return new_of_old_; }

 private:
  struct Unpaired {
    Id symbol;
    Key by_name;
    Key by_line;  // 0 if it has no line.
    std::vector<Key> words;
  };

  void Pair(Id old_symbol, Id new_symbol) {
    new_of_old_[old_symbol] = new_symbol;
    old_of_new_[new_symbol] = old_symbol;
  }

  // Stands for those of a name's lambdas whose line has a lambda in both builds. Of one that was
  // rewritten, the number is all there is to go by.
  Key SurvivingLambdas(const SymbolList& list, const NameParts& parts) const {
    Key key = 0;
    absl::flat_hash_set<uint32_t> seen;
    for (const uint32_t line : list.LambdaLines(parts)) {
      if (old_.lines_with_lambdas.contains(line) && new_.lines_with_lambdas.contains(line) &&
          seen.insert(line).second) {
        key += KeyOf(line);
      }
    }
    return key;
  }

  std::vector<Unpaired> FindUnpaired(SymbolList& list, const std::vector<Id>& partners) const {
    std::vector<Unpaired> unpaired;
    for (const Id id : list.ids) {
      if (partners[id] != 0) continue;
      NameParts parts = list.PartsOf(id);
      const Key lambdas = SurvivingLambdas(list, parts);
      const uint32_t line = list.LineOf(id);
      // Between overloads, the line says more than any word.
      for (size_t i = 0, n = parts.words.size() / 2 + 1; line != 0 && i < n; ++i) {
        parts.words.push_back(KeyOf(line, i, 0));
      }
      llvm::sort(parts.words);
      unpaired.push_back({id, KeyOf(parts.qualified_name, lambdas),
                          line != 0 ? KeyOf(line, lambdas) : 0, std::move(parts.words)});
    }
    return unpaired;
  }

  static std::vector<Candidate> Candidates(const std::vector<Unpaired>& all, Key Unpaired::* group,
                                           const std::vector<Id>& partners) {
    std::vector<Candidate> candidates;
    for (const Unpaired& each : all) {
      if (partners[each.symbol] == 0 && each.*group != 0) {
        candidates.push_back({each.symbol, each.*group, each.words});
      }
    }
    return candidates;
  }

  SymbolList old_;
  SymbolList new_;
  std::vector<Id> new_of_old_;
  std::vector<Id> old_of_new_;
};

}  // namespace

std::vector<bool> PairSymbols(const Rules& rules, Build& old_build, const Build& new_build) {
  SymbolPairing pairing(old_build, new_build);
  std::vector<bool> placed = pairing.PairByRules(rules);
  pairing.PairTheRest();
  for (Id id = 1; id < old_build.symbols.size(); ++id) {
    const Id partner = pairing.new_of_old()[id];
    old_build.symbols[id] = partner != 0 ? partner : new_build.symbols.size() + id;
  }
  return placed;
}

}  // namespace cxxremap::estimate
