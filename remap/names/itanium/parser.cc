#include "remap/names/itanium/parser.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"
#include "remap/names/itanium/demangler.h"
#include "remap/names/itanium/demangler_encodings.h"
#include "remap/names/itanium/demangler_expressions.h"
#include "remap/names/itanium/demangler_names.h"
#include "remap/names/itanium/demangler_types.h"
#include "remap/names/itanium/omissions.h"

namespace cxxremap {
namespace {

// These keep the cost of a name that no reading fits in proportion.
constexpr int kMaxExceptions = 8;
constexpr size_t kMaxBytesForExceptions = size_t{32} << 10;

constexpr Parsed kTooComplex = {nullptr, Parsed::Status::kTooComplex};

std::string WithoutBlanks(std::string_view text) {
  std::string result(text);
  result.erase(std::remove(result.begin(), result.end(), ' '), result.end());
  return result;
}

}  // namespace

inline Parsed Parser::Demangler::Read(std::string_view text, Grammar grammar, Reading reading) {
  First = text.data();
  Last = First + text.size();
  Names.clear();
  Subs.clear();
  candidate_count_ = 0;
  candidate_room_ = text.size();
  candidates_ = static_cast<const Term**>(ASTAllocator.allocateNodeArray(candidate_room_));
  stock_ = &make_.stock();
  reading_ = reading;
  forks_ = 0;
  rereading_left_ = static_cast<ptrdiff_t>(text.size()) + 16384;
  in_conversion_ = too_complex_ = has_odd_words_ = false;
  text_ = text;
  words_.clear();

  const Term* term = nullptr;
  if (grammar == Grammar::kSymbol) {
    term = Symbol();
  } else if (grammar == Grammar::kEncoding) {
    term = Encoding();
  } else if (grammar == Grammar::kName && text == "St") {
    First = Last;
    term = stock_->std;
  } else {
    // As in LLVM's rule files, a name may be a bare abbreviation such as "Sa".
    term = grammar == Grammar::kType || *First == 'S' ? Type() : Name(stock_->root);
  }
  if (too_complex_) return kTooComplex;
  if (term == nullptr || First != Last) return {};
  return {term, Parsed::Status::kOk, forks_ > 0};
}

Parser::Parser(const Equivalences& rules)
    : demangler_(std::make_unique<Demangler>(rules)), factory_(&demangler_->factory()) {}

Parser::~Parser() = default;

Parsed Parser::WithOmissions(Parsed parsed) {
  if (parsed.term == nullptr) return parsed;
  parsed.term = factory_->rules().omissions()->Apply(*parsed.term, *factory_);
  return parsed;
}

Parsed Parser::ParseWhole(std::string_view text, Grammar grammar) {
  if (text.size() > kMaxSymbolBytes) return kTooComplex;
  text = factory_->Keep(text);
  int forks = 0;
  for (int exception = -1; exception < std::min(forks, kMaxExceptions); ++exception) {
    for (const bool gcc : {false, true}) {
      const Parsed parsed = demangler_->Read(text, grammar, {gcc, exception});
      forks = std::max(forks, demangler_->forks());
      if (parsed.status != Parsed::Status::kUnparseable || forks == 0) return parsed;
    }
    if (text.size() > kMaxBytesForExceptions) break;
  }
  return {};
}

Parsed Parser::ParseAsGcc(std::string_view symbol) {
  if (symbol.size() > kMaxSymbolBytes) return kTooComplex;
  return demangler_->Read(factory_->Keep(symbol), Grammar::kSymbol, {/*gcc=*/true});
}

void Parser::NumberOccurrences() {
  llvm::SmallDenseMap<uint64_t, uint16_t, 32> seen;
  for (const Term* candidate : demangler_->candidates()) {
    // Each candidate was made for this parse, in our own arena.
    const_cast<Term*>(candidate)->occurrence = seen[candidate->key.Folded() >> 2]++;
  }
}

std::optional<Parser::Words> Parser::ListWords() const { return demangler_->words(); }

std::vector<std::string> Parser::OperatorCodes(std::string_view spelling) {
  using Info = Demangler::OperatorInfo;
  const std::string wanted = WithoutBlanks(spelling);
  std::vector<std::string> codes;
  for (const Info* op = Demangler::Ops; op != Demangler::Ops + Demangler::NumOps; ++op) {
    const bool nameable = op->getKind() < Info::Unnameable && op->getKind() != Info::CCast &&
                          !(op->getKind() == Info::Call && op->getFlag());
    if (nameable && WithoutBlanks(op->getName()) == wanted) codes.emplace_back(op->Enc, 2);
  }
  return codes;
}

}  // namespace cxxremap
