// Turns what LLVM reads into terms. Part of parser.cc, so that the grammar is inlined as a whole.

#ifndef REMAP_NAMES_ITANIUM_DEMANGLER_PIECES_H_
#define REMAP_NAMES_ITANIUM_DEMANGLER_PIECES_H_

#include "remap/names/itanium/demangler.h"

namespace cxxremap {

template <typename Reader>
bool Parser::Demangler::Delegate(Pieces& pieces, Reader read) {
  const Nesting nesting(*this);
  if (nesting.TooDeep()) return false;
  Pieces* outer = std::exchange(pieces_, &pieces);
  const bool ok = read() != nullptr;
  pieces_ = outer;
  if (ok) AppendTextUpTo(pieces, First);
  return ok;
}

template <typename Reader>
const Term* Parser::Demangler::Delegated(Reader read) {
  Pieces pieces{First};
  return Delegate(pieces, read) ? make_.Join(pieces.earlier, pieces.last) : nullptr;
}

inline Parser::Demangler::Node* Parser::Demangler::Part(Production production) {
  Pieces& pieces = *pieces_;
  AppendTextUpTo(pieces, First);
  const Term* term = (this->*production)();
  if (term == nullptr) return nullptr;
  Append(pieces, term);
  pieces.taken_to = First;
  return &placeholder_;
}

inline void Parser::Demangler::Append(Pieces& pieces, const Term* term) {
  if (pieces.last != nullptr) pieces.earlier = make_.Join(pieces.earlier, pieces.last);
  pieces.last = term;
}

inline void Parser::Demangler::AppendTextUpTo(Pieces& pieces, const char* end) {
  const auto size = static_cast<size_t>(end - pieces.taken_to);
  if (size > 0) Append(pieces, make_.LeafOfKept(Kind::kText, {pieces.taken_to, size}));
  pieces.taken_to = end;
}

inline Parser::Demangler::Node* Parser::Demangler::parseExpr() {
  const Nesting nesting(*this);
  return nesting.TooDeep() ? nullptr : AbstractManglingParser::parseExpr();
}

inline Parser::Demangler::Node* Parser::Demangler::parseBracedExpr() {
  const Nesting nesting(*this);
  return nesting.TooDeep() ? nullptr : AbstractManglingParser::parseBracedExpr();
}

inline Parser::Demangler::Node* Parser::Demangler::parseQualifiedType() {
  const Nesting nesting(*this);
  return nesting.TooDeep() ? nullptr : AbstractManglingParser::parseQualifiedType();
}

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DEMANGLER_PIECES_H_
