#include "remap/change/symbols.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "cxxremap/index.h"
#include "remap/names/pairing/name_parts.h"

namespace cxxremap::change {
namespace {

using pairing::Candidate;
using pairing::Hash;
using pairing::HashOf;
using pairing::kNew;
using pairing::kOld;
using pairing::NameParts;
using pairing::Reason;
using pairing::Side;

// The symbols of one build. Lines are known by their old ids, and one that is new is 0.
class SymbolList {
 public:
  SymbolList(const SymbolsOfBuild& build, absl::FunctionRef<Id(Id)> old_line)
      : sources_(build.sources), lines_(sources_.strings.size()) {
    std::vector<bool> is_symbol(lines_.size());
    for (const outline::Subprogram& subprogram : sources_.subprograms) {
      is_symbol[subprogram.symbol] = true;
      lines_[subprogram.symbol] = old_line(subprogram.line);
    }
    for (const Id id : build.others) is_symbol[id] = true;
    for (Id id = 1; id < is_symbol.size(); ++id) {
      if (!is_symbol[id]) continue;
      ids.push_back(id);
      names.emplace_back(sources_.strings[id]);
      if (lines_[id] == 0 || !pairing::MayHaveLambda(names.back())) continue;
      if (const Hash lambda = PartsOf(id).own_lambda) {
        line_of_lambda_.try_emplace(lambda, lines_[id]);
        lines_with_lambdas.insert(lines_[id]);
      }
    }
  }

  Id LineOf(Id symbol) const { return lines_[symbol]; }

  Id LineOfLambda(Hash lambda) const {
    const auto found = line_of_lambda_.find(lambda);
    return found != line_of_lambda_.end() ? found->second : 0;
  }

  NameParts PartsOf(Id symbol) { return NameParts::Of(sources_.strings[symbol], parser_); }

  std::vector<Id> ids;
  std::vector<std::string_view> names;  // Of those.
  absl::flat_hash_set<Id> lines_with_lambdas;

 private:
  const outline::SourceMap& sources_;
  Parser parser_;
  std::vector<Id> lines_;
  absl::flat_hash_map<Hash, Id> line_of_lambda_;
};

class SymbolPairer {
 public:
  SymbolPairer(const LineMap& lines, const SymbolsOfBuild& old_build,
               const SymbolsOfBuild& new_build)
      : lists_{SymbolList(old_build, [](Id line) { return line; }),
               SymbolList(new_build, [&](Id line) { return lines.OldLine(line); })},
        result_{{old_build.sources.strings.size(), new_build.sources.strings.size()},
                std::vector<bool>(old_build.sources.strings.size())} {}

  void PairByRules(const Rules& rules) {
    auto& [olds, news] = lists_;
    const Mapping mapping(Index(rules, news.names), olds.names);
    for (size_t i = 0; i < mapping.size(); ++i) {
      const Match match = mapping.match(i);
      if (!match.found()) continue;
      const Id old_id = olds.ids[i];
      const Id new_id = news.ids[match.position];
      const bool has_lambda = pairing::MayHaveLambda(olds.names[i]);
      const Hash before = has_lambda ? LinesOfLambdas(kOld, olds.PartsOf(old_id)) : 0;
      const Hash after = has_lambda ? LinesOfLambdas(kNew, news.PartsOf(new_id)) : 0;
      result_.follows_lambdas[old_id] = before != 0 || after != 0;
      if (before == after) result_.pairing.Add({old_id, new_id, Reason::kKey, /*exact=*/true});
    }
  }

  void PairTheRest() {
    std::array<std::vector<Candidate>, 2> by_name;
    std::array<std::vector<Candidate>, 2> by_line;
    for (const Side side : {kOld, kNew}) {
      for (const Id id : lists_[side].ids) {
        if (!result_.pairing.IsOpen(side, id)) continue;
        const NameParts parts = lists_[side].PartsOf(id);
        const Hash lambdas = LinesOfLambdas(side, parts);
        const Id line = lists_[side].LineOf(id);
        const std::vector<Hash> features = FeaturesOf(parts, line);
        by_name[side].push_back({id, HashOf(parts.qualified_name, lambdas), features});
        if (line != 0) by_line[side].push_back({id, HashOf(line, lambdas), features});
      }
    }
    const auto tie = pairing::OnTie::kInOrder;
    result_.pairing.Run({Reason::kQualifiedName, false, tie}, by_name[kOld], by_name[kNew]);
    result_.pairing.Run({Reason::kDeclarationLine, false, tie}, by_line[kOld], by_line[kNew]);
  }

  SymbolPairs Finish() && { return std::move(result_); }

 private:
  // Between overloads the line says more than any word, so it counts for a third of the features.
  static std::vector<Hash> FeaturesOf(const NameParts& parts, Id line) {
    std::vector<Hash> features = parts.words;
    for (size_t i = 0; line != 0 && i <= parts.words.size() / 2; ++i) {
      features.push_back(HashOf(line, i, 0));
    }
    return pairing::AsFeatures(std::move(features));
  }

  // A hash of the lines of a name's lambdas, or 0. It leaves out a lambda whose line has none in
  // the other build: that one was rewritten, and its number is all there is to go by.
  Hash LinesOfLambdas(Side side, const NameParts& parts) const {
    Hash hash = 0;
    absl::flat_hash_set<Id> seen;
    for (const Hash lambda : parts.lambdas) {
      const Id line = lists_[side].LineOfLambda(lambda);
      if (lists_[kOld].lines_with_lambdas.contains(line) &&
          lists_[kNew].lines_with_lambdas.contains(line) && seen.insert(line).second) {
        hash += HashOf(line);
      }
    }
    return hash;
  }

  std::array<SymbolList, 2> lists_;
  SymbolPairs result_;
};

}  // namespace

SymbolPairs PairSymbols(const Rules& rules, const LineMap& lines, const SymbolsOfBuild& old_build,
                        const SymbolsOfBuild& new_build) {
  SymbolPairer pairer(lines, old_build, new_build);
  pairer.PairByRules(rules);
  pairer.PairTheRest();
  return std::move(pairer).Finish();
}

}  // namespace cxxremap::change
