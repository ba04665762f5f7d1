#include "remap/names/index/identifier_filter.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "remap/names/index/position_set.h"
#include "remap/names/index/symbol_key.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"
#include "remap/names/rules/equation_terms.h"
#include "remap/names/rules/rule_set.h"
#include "remap/support/large_pages.h"
#include "remap/support/prefetch.h"

namespace cxxremap {

std::optional<std::vector<std::string>> IdentifiersKept(const std::vector<std::string_view>& names,
                                                        const RuleSet& rules) {
  // These overlook whole types, and with them any identifier.
  if (rules.edits() != nullptr || rules.equivalences().ignores_constraints()) return std::nullopt;
  Parser parser;
  NameSet in_rules;
  for (const Rule& rule : rules.rules()) {
    for (const Equation& equation : rule.equations) {
      const auto [old_side, new_side] = TermsOf(equation, parser);
      for (const Term* side : {old_side, new_side}) {
        for (const std::string_view identifier : IdentifiersOf(*side)) in_rules.insert(identifier);
      }
    }
  }
  std::vector<std::string> kept;
  for (const std::string_view name : names) {
    const ProfileName parts = ProfileName::Split(name);
    if (parts.IsFileInitializer()) {
      kept.emplace_back(kFileInitializer);
      continue;
    }
    const Term* term = parser.Parse(parts.symbol).term;
    if (term == nullptr) return std::nullopt;
    std::string_view longest;
    for (const std::string_view identifier : IdentifiersOf(*term)) {
      if (identifier.size() > longest.size() && !in_rules.contains(identifier))
        longest = identifier;
    }
    if (longest.empty()) return std::nullopt;
    kept.emplace_back(longest);
  }
  return kept;
}

IdentifierFilter::IdentifierFilter(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    stride_ = std::min(stride_, std::max(text.size() + 1, kGram) - kGram);
  }
  for (const std::string& text : texts) {
    for (size_t offset = 0; offset < stride_; ++offset) grams_.set(SlotOf(&text[offset]));
  }
}

size_t IdentifierFilter::SlotOf(const char* gram) {
  return llvm::support::endian::read32le(gram) * uint32_t{0x9E3779B1} >> (32 - kBits);
}

bool IdentifierFilter::Passes(std::string_view name) const {
  if (stride_ == 0) return true;
  for (size_t at = 0; at + kGram <= name.size(); at += stride_) {
    if (grams_[SlotOf(&name[at])]) return true;
  }
  return false;
}

namespace {

using Names = std::vector<std::string_view>;
using Texts = std::vector<std::string>;

constexpr size_t kMostEquations = 64;
constexpr uint32_t kAbsent = PositionSet::kAbsent;

// For each side of an equation, its most distinctive identifier as it is mangled, such as
// "6Basket". A name that contains none of these is equivalent only to its own symbol.
using Sides = std::array<std::string, 2>;

// Empty if some rule can apply to a name without an identifier to show it.
std::optional<std::vector<Sides>> SidesOf(const RuleSet& rules) {
  Parser parser;
  std::vector<EquationTerms> equations;
  std::map<std::string_view, size_t> uses;
  for (const Rule& rule : rules.rules()) {
    if (rule.kind == Rule::Kind::kPath || rule.kind == Rule::Kind::kUse) continue;
    if (rule.kind > Rule::Kind::kRename) return std::nullopt;
    for (const Equation& equation : rule.equations) {
      if (equations.size() == kMostEquations) return std::nullopt;
      const auto [from, to] = equations.emplace_back(TermsOf(equation, parser));
      for (const Term* side : {from, to}) {
        for (const std::string_view identifier : IdentifiersOf(*side)) ++uses[identifier];
      }
    }
  }
  std::vector<Sides> all(equations.size());
  for (size_t i = 0; i < equations.size(); ++i) {
    for (const size_t side : {0, 1}) {
      const Names own = IdentifiersOf(*(side == 0 ? equations[i].old_side : equations[i].new_side));
      if (own.empty()) return std::nullopt;
      const std::string_view rarest =
          *llvm::min_element(llvm::reverse(own), [&](auto a, auto b) { return uses[a] < uses[b]; });
      all[i][side] = std::to_string(rarest.size()).append(rarest);
    }
  }
  return all;
}

bool HasAny(std::string_view name, const Texts& texts) {
  return llvm::any_of(texts, [&](auto& text) { return name.find(text) != std::string_view::npos; });
}

// Whether most old names mention the old side of some rule, judging by a sample.
bool MostHaveAnOldSide(const std::vector<Sides>& equations, const Names& old_names) {
  constexpr size_t kSample = 128;
  Texts old_sides;
  for (const Sides& each : equations) old_sides.push_back(each[0]);
  size_t hits = 0;
  for (size_t i = 0; i < kSample; ++i) {
    hits += HasAny(old_names[i * old_names.size() / kSample], old_sides) ? 1 : 0;
  }
  return 2 * hits > kSample;
}

// The first position of each spelling in a list. It goes by HashText() alone, since reading the
// names again, in no order, would take longer than all the rest.
class FirstPositions {
 public:
  explicit FirstPositions(size_t size) : set_(size), high_halves_(size) {}

  // Takes the hash of each name in the list.
  std::vector<uint32_t> InsertAll(const std::vector<Fingerprint>& hashes) {
    return ForEach(hashes, [this](Fingerprint hash, uint32_t i) {
      high_halves_[i] = hash.high;
      return set_.Insert(hash.low, i, [&](uint32_t at) { return high_halves_[at] == hash.high; });
    });
  }

  std::vector<uint32_t> FindAll(const Names& sought) const {
    std::vector<Fingerprint> hashes = OnLargePages<Fingerprint>(sought.size());
    llvm::transform(sought, hashes.begin(), HashText);
    return ForEach(hashes, [this](Fingerprint hash, uint32_t) {
      return set_.Find(hash.low, [&](uint32_t at) { return high_halves_[at] == hash.high; });
    });
  }

 private:
  template <typename Probe>
  std::vector<uint32_t> ForEach(const std::vector<Fingerprint>& hashes, Probe probe) const {
    std::vector<uint32_t> found(hashes.size());
    for (size_t i = 0; i < hashes.size(); ++i) {
      if (i + kPrefetchAhead < hashes.size()) set_.Prefetch(hashes[i + kPrefetchAhead].low);
      found[i] = probe(hashes[i], i);
    }
    return found;
  }

  PositionSet set_;
  std::vector<uint64_t> high_halves_;
};

}  // namespace

std::optional<UncommonNames> UncommonNames::Of(const Rules& rules, const Names& old_names,
                                               const Names& new_names) {
  const std::optional<std::vector<Sides>> equations = SidesOf(RuleSet::Of(rules));
  if (!equations || old_names.empty() || MostHaveAnOldSide(*equations, old_names))
    return std::nullopt;
  Texts signs;
  for (const Sides& each : *equations) llvm::append_range(signs, each);
  const IdentifierFilter filter(signs);

  // A name with a file or suffix competes with its bare symbol. "_ZG" may hold a C name.
  Names symbols;
  std::vector<bool> is_alone(new_names.size());
  std::vector<Fingerprint> hashes = OnLargePages<Fingerprint>(new_names.size());
  for (size_t i = 0; i < new_names.size(); ++i) {
    const llvm::StringRef name = new_names[i];
    hashes[i] = HashText(name);
    if (!ProfileName::IsBare(name)) {
      symbols.push_back(ProfileName::Split(name).symbol);
    } else if (name.starts_with("_Z") && !name.starts_with("_ZG")) {
      is_alone[i] = signs.empty() || !filter.Passes(name) || !HasAny(name, signs);
    }
  }
  FirstPositions spellings(new_names.size());
  const std::vector<uint32_t> firsts = spellings.InsertAll(hashes);
  const std::vector<uint32_t> positions = spellings.FindAll(old_names);
  for (const auto [name, position] : llvm::zip(old_names, positions)) {
    if (position == kAbsent && !ProfileName::IsBare(name))
      symbols.push_back(ProfileName::Split(name).symbol);
  }
  for (const uint32_t position : spellings.FindAll(symbols)) {
    if (position != kAbsent) is_alone[position] = false;
  }

  UncommonNames rest;
  std::vector<bool> is_common(new_names.size());
  for (const auto [i, position] : llvm::enumerate(positions)) {
    if (position != kAbsent && is_alone[position]) {
      is_common[position] = true;
    } else {
      rest.old_names.push_back(old_names[i]);
      rest.old_positions.push_back(i);
    }
  }
  for (size_t i = 0; i < new_names.size(); ++i) {
    if (!is_common[firsts[i]]) rest.new_names.push_back(new_names[i]);
  }
  return rest;
}

}  // namespace cxxremap
