#include "remap/estimate/samples/counterparts.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "remap/change/bodies.h"

namespace cxxremap::estimate {
namespace {

using pairing::Hash;
using pairing::HashOf;
using pairing::kNew;
using pairing::kOld;
using pairing::Reason;
using pairing::Side;

// Two functions of different names are alike if they have this share of their lines in common.
constexpr double kLeastLikeness = 0.5;

}  // namespace

// Matches instructions by ever weaker keys, and then derives places and lines from the matches.
class Counterparts::Aligner {
 public:
  Aligner(const Counterparts& counterparts, const Definition& old_one, const Definition& new_one)
      : counterparts_(counterparts),
        sides_{&counterparts.olds_, &counterparts.news_},
        definitions_{&old_one, &new_one},
        matches_{std::vector(old_one.code.size(), kNoCode),
                 std::vector(new_one.code.size(), kNoCode)} {}

  Alignment Run(Extent extent) && {
    const bool is_whole = extent == Extent::kWhole;
    if (is_whole && HaveSameCode()) {
      std::iota(matches_[kOld].begin(), matches_[kOld].end(), 0);
      return {true, std::move(matches_[kOld]), {}, {}};
    }
    const bool has_lines = !counterparts_.AreForeign(*definitions_[kOld], *definitions_[kNew]);
    if (has_lines) {
      // On an edited line a token may stand for another of its kind, as the first `n` of two does.
      MatchCalls({kLine | kIntact | kToken | kCallee});
      Match(kLine | kIntact | kToken | kOpcode, /*calls=*/false);
      if (is_whole) MatchEqualBlocks(kLine);
      MatchCalls({kLine | kToken | kCallee, kLine | kToken | kPlainName, kLine | kCallee,
                  kLine | kPlainName, kLine | kToken});
      Match(kLine | kToken | kOpcode, /*calls=*/false);
      if (is_whole) MatchEqualBlocks(0);
      Match(kLine | kToken, /*calls=*/false);
    }
    if (is_whole) MatchCalls({kCallee, kPlainName});
    Alignment alignment;
    alignment.is_identity = is_whole && OnlyOutlinesDiffer();
    AddPlaces(alignment);
    if (has_lines) AddLines(alignment);
    alignment.new_code = std::move(matches_[kOld]);
    return alignment;
  }

 private:
  // The parts of a key.
  static constexpr unsigned kLine = 1, kToken = 2, kOpcode = 4, kCallee = 8, kPlainName = 16;
  static constexpr unsigned kIntact = 32;  // The line must not have been edited.

  const std::vector<Code>& CodeOf(Side side) const { return definitions_[side]->code; }
  const outline::Line& LineOf(Side side, Id line) const {
    return sides_[side]->build().outline.lines[line];
  }

  bool HaveSameCode() const {
    const auto same = [&](const Code& a, const Code& b) {
      return (a.line == 0 ? b.line == 0 : a.place == b.place) && a.opcode == b.opcode &&
             a.token == b.token && a.is_call == b.is_call &&
             LineOf(kOld, a.line).text == LineOf(kNew, b.line).text;
    };
    return std::equal(CodeOf(kOld).begin(), CodeOf(kOld).end(), CodeOf(kNew).begin(),
                      CodeOf(kNew).end(), same);
  }

  // An outline that was not made for samples shows only what inlining has left of a function, and
  // that depends on its callers.
  bool OnlyOutlinesDiffer() const {
    const auto source_of = [&](Side side) {
      const outline::Line& line = LineOf(side, definitions_[side]->line);
      return std::pair(sides_[side]->build().outline.files[line.file].digest, line.number);
    };
    return (definitions_[kOld]->function == nullptr || definitions_[kNew]->function == nullptr) &&
           source_of(kOld).first != 0 && source_of(kOld) == source_of(kNew);
  }

  // 0 if the code lacks one of the parts.
  Hash KeyOf(Side side, const Code& code, unsigned parts) const {
    const change::Build& build = sides_[side]->build();
    Hash key =
        HashOf((parts & kToken) != 0 ? code.token : 0, (parts & kOpcode) != 0 ? code.opcode : 0,
               (parts & kLine) != 0 ? build.lines[code.line] : 0,
               (parts & kCallee) != 0 ? build.symbols[code.callee] : 0);
    if (code.line == 0 || ((parts & (kCallee | kLine)) == kCallee && code.callee == 0)) return 0;
    if ((parts & kIntact) != 0 && !build.line_is_intact[code.line]) return 0;
    if ((parts & kPlainName) == 0) return key;
    const Definition* callee = sides_[side]->CalleeOf(*definitions_[side], code);
    return callee != nullptr ? HashOf(key, sides_[side]->PlainNameOf(*callee)) : 0;
  }

  void Add(uint32_t old_code, uint32_t new_code) {
    if (matches_[kOld][old_code] != kNoCode || matches_[kNew][new_code] != kNoCode) return;
    matches_[kOld][old_code] = new_code;
    matches_[kNew][new_code] = old_code;
  }

  void MatchCalls(std::initializer_list<unsigned> keys) {
    for (const unsigned parts : keys) Match(parts, /*calls=*/true);
  }

  // Those with one key are matched in order. Across lines, there must be equally many of them.
  void Match(unsigned parts, bool calls) {
    absl::flat_hash_map<Hash, std::array<llvm::SmallVector<uint32_t, 1>, 2>> groups;
    for (const Side side : {kOld, kNew}) {
      for (const auto [i, code] : llvm::enumerate(CodeOf(side))) {
        if (matches_[side][i] != kNoCode || code.is_call != calls) continue;
        if (const Hash key = KeyOf(side, code, parts)) groups[key][side].push_back(i);
      }
    }
    for (const auto& [key, group] : groups) {
      if ((parts & kLine) == 0 && group[kOld].size() != group[kNew].size()) continue;
      for (const auto [old_code, new_code] : llvm::zip(group[kOld], group[kNew]))
        Add(old_code, new_code);
    }
  }

  // This follows code whose lines the diff has lost, as after a reformat or with renamed variables.
  void MatchEqualBlocks(unsigned parts) {
    const outline::Function* old_one = definitions_[kOld]->function;
    const outline::Function* new_one = definitions_[kNew]->function;
    if (old_one == nullptr || new_one == nullptr) return;
    const auto range_of = [&](Side side, uint32_t block) {
      const auto start_of = [&](uint32_t number) -> uint32_t {
        const auto is_before = [&](const Code& code) { return code.block < number; };
        return llvm::partition_point(CodeOf(side), is_before) - CodeOf(side).begin();
      };
      return llvm::seq(start_of(block), start_of(block + 1));
    };
    if (old_blocks_.empty())
      old_blocks_ = change::AlignBlocks(counterparts_.change_, *old_one, *new_one);
    for (const auto [new_block, old_block] : llvm::enumerate(old_blocks_)) {
      if (old_block == change::kNoBlock) continue;
      const auto before = range_of(kOld, old_block);
      const auto now = range_of(kNew, new_block);
      if (before.size() != now.size()) continue;
      for (const auto [old_code, new_code] : llvm::zip(before, now)) {
        const Hash key = KeyOf(kOld, CodeOf(kOld)[old_code], parts);
        if (key != 0 && key == KeyOf(kNew, CodeOf(kNew)[new_code], parts)) Add(old_code, new_code);
      }
    }
  }

  // A new place takes its count from the old place that most of its instructions came from.
  void AddPlaces(Alignment& alignment) const {
    std::map<Location, std::map<Location, int>> votes;
    for (const auto [code, old_code] : llvm::zip(CodeOf(kNew), matches_[kNew])) {
      if (old_code != kNoCode) ++votes[code.place][CodeOf(kOld)[old_code].place];
    }
    for (const auto& [place, sources] : votes) {
      const auto most = std::max_element(sources.begin(), sources.end(), llvm::less_second());
      alignment.places.emplace(most->first, place);
    }
  }

  void AddLines(Alignment& alignment) const {
    absl::flat_hash_map<uint32_t, uint32_t> new_offsets;  // By the number that both builds share.
    for (const Code& code : CodeOf(kNew))
      new_offsets[sides_[kNew]->build().lines[code.line]] = code.place.line;
    for (const auto [code, new_code] : llvm::zip(CodeOf(kOld), matches_[kOld])) {
      if (code.line == 0) continue;
      if (const auto same = new_offsets.find(code.line); same != new_offsets.end()) {
        alignment.lines[code.place.line] = same->second;
      } else if (new_code != kNoCode) {
        alignment.lines.try_emplace(code.place.line, CodeOf(kNew)[new_code].place.line);
      }
    }
  }

  const Counterparts& counterparts_;
  const std::array<const Definitions*, 2> sides_;
  const std::array<const Definition*, 2> definitions_;
  std::array<std::vector<uint32_t>, 2> matches_;
  std::vector<uint32_t> old_blocks_;  // By new block, once it is needed.
};

// Exact pairs go first. Calls then tell the instances of a template apart better than their names
// do, so the change's other pairs are taken only for what no paired function calls.
Counterparts::Counterparts(const change::Change& change, const Definitions& olds,
                           const Definitions& news, absl::Span<const std::pair<Id, Id>> matches)
    : change_(change),
      olds_(olds),
      news_(news),
      symbols_(olds.build().symbols.size(), news.build().symbols.size()) {
  const change::SymbolPairs& by_name = change.symbols();
  for (const auto& [old_symbol, new_symbol] : matches) {
    if (new_symbol == 0) {
      symbols_.Close(kOld, old_symbol);
    } else if (!by_name.follows_lambdas[old_symbol]) {
      symbols_.Add({old_symbol, new_symbol, Reason::kKey, /*exact=*/true});
    }
  }
  for (const pairing::Pair& pair : by_name.pairing.pairs()) {
    if (pair.exact) symbols_.Add(pair);
  }
  PairCallees();
  for (Id id = 1; id < news.build().symbols.size(); ++id) {
    if (!news.build().symbol_is_shared[id]) continue;
    const Id old_symbol = news.build().symbols[id];
    const Definitions::List old_ones = olds.WithSymbol(old_symbol);
    const Definition* new_one =
        old_ones.empty() ? nullptr : ClosestTo(old_ones[0], news.WithSymbol(id));
    // An overload that went and one that came may have nothing to do with each other.
    if (new_one != nullptr && (AreForeign(*old_ones[0], *new_one) ||
                               pairing::CountShared(old_ones[0]->lines, new_one->lines) > 0)) {
      symbols_.Add({old_symbol, id, Reason::kQualifiedName});
    }
  }
  PairCallees();
}

// Pairs the functions that are called from the same place in two functions that are paired.
void Counterparts::PairCallees() {
  while (followed_ < symbols_.pairs().size()) {
    std::map<std::pair<Id, Id>, int> votes;
    for (; followed_ < symbols_.pairs().size(); ++followed_) {
      const pairing::Pair& pair = symbols_.pairs()[followed_];
      for (const Definition* old_one : olds_.WithSymbol(pair.old_id)) {
        const auto is_open = [&](const Code& code) {
          return code.callee != 0 && symbols_.IsOpen(kOld, code.callee);
        };
        const Definition* new_one = ClosestTo(old_one, news_.WithSymbol(pair.new_id));
        if (new_one == nullptr || llvm::none_of(old_one->code, is_open)) continue;
        const Alignment alignment = Align(*old_one, *new_one, Extent::kWhole);
        for (const auto [call, new_code] : llvm::zip(old_one->code, alignment.new_code)) {
          if (new_code == kNoCode || !is_open(call)) continue;
          const Definition* before = olds_.CalleeOf(*old_one, call);
          const Definition* now = news_.CalleeOf(*new_one, new_one->code[new_code]);
          if (before != nullptr && now != nullptr && AreAlike(*before, *now))
            ++votes[{before->symbol, now->symbol}];
        }
      }
    }
    std::vector<std::tuple<bool, int, Id, Id>> offers;
    for (const auto& [symbols, count] : votes) {
      const bool names_disagree = news_.build().symbols[symbols.second] != symbols.first;
      offers.emplace_back(names_disagree, -count, symbols.first, symbols.second);
    }
    llvm::sort(offers);
    for (const auto& [names_disagree, count, old_symbol, new_symbol] : offers)
      symbols_.Add({old_symbol, new_symbol, Reason::kCallSites});
  }
}

Id Counterparts::PartnerOf(Id old_symbol) const {
  const pairing::Pair* pair = symbols_.OfOld(old_symbol);
  return pair != nullptr ? pair->new_id : 0;
}

bool Counterparts::AreForeign(const Definition& old_one, const Definition& new_one) const {
  return olds_.build().IsForeign(old_one.line) && news_.build().IsForeign(new_one.line);
}

bool Counterparts::AreAlike(const Definition& old_one, const Definition& new_one) const {
  if (PartnerOf(old_one.symbol) == new_one.symbol) return true;
  const bool same_name = olds_.PlainNameOf(old_one) == news_.PlainNameOf(new_one);
  if (AreForeign(old_one, new_one)) return same_name;
  const double likeness = pairing::Likeness(old_one.lines, new_one.lines);
  return same_name ? likeness > 0 : likeness >= kLeastLikeness;
}

Alignment Counterparts::Align(const Definition& old_one, const Definition& new_one,
                              Extent extent) const {
  return Aligner(*this, old_one, new_one).Run(extent);
}

}  // namespace cxxremap::estimate
