#include "remap/names/rust/rust_name.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include "remap/names/name_map.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

namespace {

// Rust's v0 mangling, as the rustc book specifies it under "v0 Symbol Format".

using llvm::StringRef;

constexpr int kMaxDepth = 500;

// Each production returns its hash. Once the parse has failed, the text is at its end.
class V0Hasher {
 public:
  explicit V0Hasher(StringRef text) : size_(text.size()), rest_(text) {}

  std::optional<uint64_t> Symbol() {
    uint64_t hash = Path();
    if (!rest_.empty() && rest_.front() != '.') hash = Of({hash, Path()});  // Who instantiated it.
    return ok_ && (rest_.empty() || rest_.front() == '.') ? std::optional(hash) : std::nullopt;
  }

 private:
  using Production = uint64_t (V0Hasher::*)();
  using Alternatives = uint64_t (V0Hasher::*)(uint8_t tag);

  // The parts of a braced list are evaluated in order, as a parser needs.
  static uint64_t Of(std::initializer_list<uint64_t> parts) {
    return llvm::xxh3_64bits(
        StringRef(reinterpret_cast<const char*>(parts.begin()), parts.size() * sizeof(uint64_t)));
  }

  uint64_t Fail() {
    ok_ = false;
    rest_ = "";
    return 0;
  }

  StringRef Take(size_t size) {
    if (size > rest_.size()) Fail();
    const StringRef taken = rest_.take_front(size);
    rest_ = rest_.substr(size);
    return taken;
  }

  uint8_t Next() { return rest_.empty() ? Fail() : Take(1).front(); }

  uint64_t Number() {
    uint64_t value = 0;
    if (rest_.consume_front("_")) return 0;
    for (uint8_t c = Next(); c != '_'; c = Next()) {
      if (!llvm::isAlnum(c)) return Fail();
      value = value * 62 + (c <= '9' ? c - '0' : c <= 'Z' ? c - 'A' + 36 : c - 'a' + 10);
    }
    return value + 1;
  }

  uint64_t NumberAfter(StringRef tag) { return rest_.consume_front(tag) ? Number() + 1 : 0; }
  uint64_t Flag(StringRef tag) { return rest_.consume_front(tag) ? 1 : 0; }

  uint64_t BareIdentifier() {
    const uint64_t is_punycode = Flag("u");
    size_t size = 0;
    if (!rest_.consume_front("0") && rest_.consumeInteger(10, size)) return Fail();
    rest_.consume_front("_");
    return Of({is_punycode, llvm::xxh3_64bits(Take(size))});
  }

  // Derive macros wrap their impl blocks in `const _`, and those are numbered as impl blocks are.
  uint64_t Identifier() {
    const uint64_t number = NumberAfter("s");
    const bool is_unnamed_constant = rest_.starts_with("1__");
    return Of({is_unnamed_constant ? 0 : number, BareIdentifier()});
  }

  // The module of an impl block. Its position in that module is left out, since one new block would
  // rename the methods of all later ones. The type and the trait that follow identify it.
  uint64_t ImplPath() {
    NumberAfter("s");
    return Path();
  }

  uint64_t List(Production item) {
    uint64_t hash = 0;
    while (ok_ && !rest_.consume_front("E")) hash = Of({hash, (this->*item)()});
    return hash;
  }

  // Paths, types and constants can be referred back to, by where they start.
  uint64_t Referable(Alternatives alternatives) {
    const size_t start = size_ - rest_.size();
    const uint8_t tag = Next();
    if (tag == 'B') {
      const auto earlier = hashes_.find(Number());
      const uint64_t hash = earlier != hashes_.end() ? earlier->second : Fail();
      return hashes_[start] = hash;  // A later reference may point at this one.
    }
    const uint64_t hash = ++depth_ > kMaxDepth ? Fail() : (this->*alternatives)(tag);
    --depth_;
    return hashes_[start] = hash;
  }

  uint64_t Path() { return Referable(&V0Hasher::PathAfter); }
  uint64_t Type() { return Referable(&V0Hasher::TypeAfter); }
  uint64_t Constant() { return Referable(&V0Hasher::ConstantAfter); }

  uint64_t PathAfter(uint8_t tag) {
    switch (tag) {
      case 'C':
        NumberAfter("s");  // The crate's disambiguator.
        return BareIdentifier();
      case 'M':
        return Of({tag, ImplPath(), Type()});
      case 'X':
        return Of({tag, ImplPath(), Type(), Path()});
      case 'Y':
        return Of({tag, Type(), Path()});
      case 'N':
        return Of({tag, Next(), Path(), Identifier()});
      case 'I':
        return Of({tag, Path(), List(&V0Hasher::Argument)});
      default:
        return Fail();
    }
  }

  uint64_t Argument() {
    if (rest_.consume_front("L")) return Of({'L', Number()});
    return rest_.consume_front("K") ? Of({'K', Constant()}) : Type();
  }

  uint64_t TypeAfter(uint8_t tag) {
    if (tag >= 'a' && tag <= 'z') return tag;
    switch (tag) {
      case 'A':
        return Of({tag, Type(), Constant()});
      case 'S':
      case 'P':
      case 'O':
        return Of({tag, Type()});
      case 'R':
      case 'Q':
        return Of({tag, NumberAfter("L"), Type()});
      case 'T':
        return Of({tag, List(&V0Hasher::Type)});
      case 'F':
        return Of({tag, NumberAfter("G"), Flag("U"), Abi(), List(&V0Hasher::Type), Type()});
      case 'D':
        return Of({tag, NumberAfter("G"), List(&V0Hasher::DynTrait), NumberAfter("L")});
      default:
        return PathAfter(tag);
    }
  }

  uint64_t Abi() {
    if (!rest_.consume_front("K")) return 0;
    return rest_.consume_front("C") ? 1 : BareIdentifier();
  }

  uint64_t DynTrait() {
    uint64_t hash = Path();
    while (rest_.consume_front("p")) hash = Of({hash, BareIdentifier(), Argument()});
    return hash;
  }

  uint64_t ConstantAfter(uint8_t tag) {
    switch (tag) {
      case 'p':
        return tag;
      case 'R':
      case 'Q':
        return Of({tag, Constant()});
      case 'A':
      case 'T':
        return Of({tag, List(&V0Hasher::Constant)});
      case 'V':
        return Of({tag, Path(), Fields()});
      default:  // A scalar's type, and then its digits.
        return Of({tag, llvm::xxh3_64bits(Take(rest_.find('_'))), Next()});
    }
  }

  uint64_t Fields() {
    const uint8_t tag = Next();
    return tag == 'U' ? tag : Of({tag, List(tag == 'T' ? &V0Hasher::Constant : &V0Hasher::Field)});
  }

  uint64_t Field() { return Of({Identifier(), Constant()}); }

  const size_t size_;
  StringRef rest_;
  bool ok_ = true;
  int depth_ = 0;
  absl::flat_hash_map<uint64_t, uint64_t> hashes_;
};

// Hashes what follows "_R", but for the disambiguators of crates, the numbers of impl blocks and
// any suffix. Those vary in length and so shift the back-references, which therefore count as what
// they refer to.
//
// It takes linear time. LLVM's demangler spells each back-reference out, which does not.
std::optional<uint64_t> HashV0Symbol(std::string_view encoding) {
  return V0Hasher(encoding).Symbol();
}

// A nested name of Itanium's, whose last part is "h" and 16 hexadecimal digits.
std::optional<uint64_t> LegacyKey(const StringRef parts) {
  constexpr size_t kHashDigits = 16;
  StringRef rest = parts;
  for (size_t size = 0; !rest.consumeInteger(10, size) && size <= rest.size();) {
    const StringRef path = parts.drop_back(rest.size());
    StringRef part = rest.take_front(size);
    rest = rest.drop_front(size);
    if (!rest.consume_front("E")) continue;
    if (!part.consume_front("h") || part.size() != kHashDigits ||
        !llvm::all_of(part, llvm::isHexDigit) || !(rest.empty() || rest.starts_with("."))) {
      break;
    }
    return llvm::xxh3_64bits((path + rest).str());
  }
  return std::nullopt;
}

std::optional<uint64_t> KeyOf(StringRef symbol) {
  if (symbol.starts_with("__")) symbol = symbol.drop_front();  // Mach-O's underscore.
  if (symbol.consume_front("_ZN")) return LegacyKey(symbol);
  if (!symbol.consume_front("_R")) return std::nullopt;
  const std::optional<uint64_t> hash = HashV0Symbol(symbol);
  if (!hash) return std::nullopt;
  return *hash + llvm::xxh3_64bits(symbol.substr(symbol.find('.')));
}

}  // namespace

std::optional<RustName> RustName::Parse(std::string_view name) {
  const size_t start = name.find_last_of(";:") + 1;
  const StringRef unit = name.substr(0, start == 0 ? 0 : start - 1);
  const StringRef symbol = StringRef(name.substr(start)).split(kLlvmMarker).first;
  const std::optional<uint64_t> key = KeyOf(symbol);
  if (!key) return std::nullopt;
  // An incremental build names its units by a hash alone.
  const auto [crate_and_hash, number] = unit.rsplit("-cgu.");
  return RustName{symbol, number.empty() ? "" : crate_and_hash.split('.').first, number, *key};
}

bool AreOneRustFunction(std::string_view a, std::string_view b) {
  const std::optional<RustName> first = RustName::Parse(a);
  const std::optional<RustName> second = RustName::Parse(b);
  return a != b && first && second && first->key == second->key;
}

namespace {

using pairing::Candidate;
using pairing::Hash;
using pairing::kNew;
using pairing::kOld;
using pairing::OnTie;
using pairing::Pairing;
using pairing::Reason;
using pairing::Side;

// A function may be compiled into several codegen units, and then has a name in each.
struct Copy {
  RustName name;
  uint32_t id;  // The position of a leftover, or of a new name.
};

struct RustFunction {
  std::string_view symbol;
  std::vector<Copy> copies;  // Those that keys did not match.
  std::set<uint64_t> bodies;
  bool has_matched_copy = false;
};

// The functions of both builds that have one key.
class Namesakes {
 public:
  void Add(Side side, const Copy& copy, const BodyHashes::List& bodies, bool is_matched) {
    const auto [entry, is_new] = ids_[side].try_emplace(copy.name.symbol, functions_[side].size());
    if (is_new) functions_[side].emplace_back().symbol = copy.name.symbol;
    RustFunction& function = functions_[side][entry->second];
    function.bodies.insert(bodies.begin(), bodies.end());
    function.has_matched_copy |= is_matched;
    if (!is_matched) function.copies.push_back(copy);
  }

  void Decide(std::vector<Leftover>& leftovers) const {
    const Pairing pairs = PairFunctions();
    for (uint32_t id = 0; id < functions_[kOld].size(); ++id) {
      const std::vector<Copy>& copies = functions_[kOld][id].copies;
      for (const Copy& copy : copies) leftovers[copy.id].ambiguous = pairs.IsAmbiguous(kOld, id);
      if (const pairing::Pair* pair = pairs.OfOld(id))
        PairCopies(copies, functions_[kNew][pair->new_id].copies, leftovers);
    }
  }

 private:
  Pairing PairFunctions() const {
    Pairing pairs(functions_[kOld].size(), functions_[kNew].size());
    const auto run = [&](Reason reason, OnTie on_tie, auto group_of) {
      std::array<std::vector<Candidate>, 2> candidates;
      for (const Side side : {kOld, kNew}) {
        for (uint32_t id = 0; id < functions_[side].size(); ++id) {
          const std::optional<Hash> group = group_of(functions_[side][id]);
          if (group) candidates[side].push_back({id, *group});
        }
      }
      pairs.Run({reason, /*exact=*/true, on_tie}, candidates[kOld], candidates[kNew]);
    };
    run(Reason::kSymbol, OnTie::kNoPair,
        [](const RustFunction& function) { return llvm::xxh3_64bits(function.symbol); });
    for (uint32_t id = 0; id < functions_[kNew].size(); ++id) {
      if (functions_[kNew][id].has_matched_copy) pairs.Close(kNew, id);
    }
    run(Reason::kBodyHash, OnTie::kNoPair, [](const RustFunction& function) {
      std::optional<Hash> all;
      for (const uint64_t body : function.bodies) all = pairing::HashOf(all.value_or(0), body);
      return all;
    });
    run(Reason::kKey, OnTie::kAmbiguous, [](const RustFunction&) { return Hash{0}; });
    return pairs;
  }

  // Any pair of copies is right, since all are of one function. Those of the same unit, or else of
  // the same crate, are likely to have the closest counts.
  static void PairCopies(const std::vector<Copy>& olds, std::vector<Copy> news,
                         std::vector<Leftover>& leftovers) {
    llvm::sort(news, [](const Copy& a, const Copy& b) {
      return std::tie(a.name.crate, a.name.unit_number, a.id) <
             std::tie(b.name.crate, b.name.unit_number, b.id);
    });
    Pairing pairs(olds.size(), news.size());
    for (const int detail : {2, 1, 0}) {
      const auto candidates = [&](const std::vector<Copy>& copies) {
        std::vector<Candidate> all;
        for (uint32_t id = 0; id < copies.size(); ++id) {
          const RustName& name = copies[id].name;
          all.push_back(
              {id, pairing::HashOf(detail > 0 ? llvm::xxh3_64bits(name.crate) : 0,
                                   detail > 1 ? llvm::xxh3_64bits(name.unit_number) : 0)});
        }
        return all;
      };
      pairs.Run({Reason::kKey, /*exact=*/true, OnTie::kFirst}, candidates(olds), candidates(news));
      if (pairs.pairs().size() == olds.size()) break;
    }
    for (const pairing::Pair& pair : pairs.pairs())
      leftovers[olds[pair.old_id].id].match = news[pair.new_id].id;
  }

  std::array<std::vector<RustFunction>, 2> functions_;  // By side and id.
  std::array<NameMap<uint32_t>, 2> ids_;                // By side and symbol.
};

}  // namespace

RustIndex::RustIndex(const std::vector<std::string_view>& new_names) {
  NameSet seen;
  for (uint32_t position = 0; position < new_names.size(); ++position) {
    const std::optional<RustName> parts = RustName::Parse(new_names[position]);
    if (parts && seen.insert(new_names[position]).second)
      by_key_[parts->key].push_back({*parts, position});
  }
}

void RustIndex::Match(std::vector<Leftover>& leftovers, IsTaken is_taken,
                      const BodyHashes& hashes) const {
  absl::flat_hash_map<uint64_t, std::vector<Copy>> olds_by_key;
  for (uint32_t i = 0; i < leftovers.size(); ++i) {
    const std::optional<RustName> parts = RustName::Parse(leftovers[i].name);
    if (parts && by_key_.contains(parts->key)) olds_by_key[parts->key].push_back({*parts, i});
  }
  for (const auto& [key, olds] : olds_by_key) {
    Namesakes namesakes;
    for (const Copy& copy : olds)
      namesakes.Add(kOld, copy, hashes.Of(kOld, leftovers[copy.id].position), false);
    for (const auto& [parts, position] : by_key_.at(key))
      namesakes.Add(kNew, {parts, position}, hashes.Of(kNew, position), is_taken(position));
    namesakes.Decide(leftovers);
  }
}

std::vector<uint32_t> RustIndex::Candidates(std::string_view old_name) const {
  const std::optional<RustName> parts = RustName::Parse(old_name);
  const auto found = parts ? by_key_.find(parts->key) : by_key_.end();
  std::vector<uint32_t> positions;
  if (found == by_key_.end()) return positions;
  for (const NewName& name : found->second) positions.push_back(name.position);
  return positions;
}

}  // namespace cxxremap
