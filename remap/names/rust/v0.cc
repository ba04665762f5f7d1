#include "remap/names/rust/v0.h"

#include <cstddef>
#include <initializer_list>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace cxxremap {
namespace {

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

}  // namespace

std::optional<uint64_t> HashV0Symbol(std::string_view encoding) {
  return V0Hasher(encoding).Symbol();
}

}  // namespace cxxremap
