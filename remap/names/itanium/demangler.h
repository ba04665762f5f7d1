// LLVM's demangler, made to build terms. Private to the parser.
//
// LLVM's nodes are for printing, and leave out what tells two functions apart: thunk offsets,
// discriminators, linkage, whether a type was spelled T_. So they are thrown away. Instead each
// production that LLVM reads becomes the bytes that it consumed, with a term in place of each type,
// name and argument that it asked us for. That loses nothing, whatever LLVM learns to read next.
//
// Names are read here, since rules need their structure; so are the commonest types, for speed, and
// the few forms that compilers emit and LLVM misreads.

#ifndef REMAP_NAMES_ITANIUM_DEMANGLER_H_
#define REMAP_NAMES_ITANIUM_DEMANGLER_H_

#include <cstddef>
#include <new>
#include <optional>
#include <string_view>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/parser.h"

namespace cxxremap {

// Puts LLVM's nodes among the terms, to be freed with them.
struct NodeAllocator {
  template <typename T, typename... Arguments>
  T* makeNode(Arguments&&... arguments) {
    return new (arena->Allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }
  void* allocateNodeArray(size_t size) const { return arena->Allocate(size * sizeof(void*)); }

  Arena* arena = nullptr;
};

// In a few places, clang and GCC mean different things by the same bytes, so that later
// substitutions refer to different terms. Each such place is a fork. A Reading says whose meaning
// to take at each.
struct Reading {
  bool gcc = false;
  int exception = -1;  // At the fork with this number, take the other side.
};

class Parser::Demangler
    : public llvm::itanium_demangle::AbstractManglingParser<Demangler, NodeAllocator> {
 public:
  using Node = llvm::itanium_demangle::Node;

  explicit Demangler(const Equivalences& rules)
      : AbstractManglingParser(nullptr, nullptr), make_(rules) {
    ASTAllocator.arena = &make_.arena();
  }

  TermFactory& factory() { return make_; }

  // `text` comes from TermFactory::Keep(), so zeros follow it and First[n] needs no bounds check.
  Parsed Read(std::string_view text, Grammar grammar, Reading reading);
  int forks() const { return forks_; }
  llvm::ArrayRef<const Term*> candidates() const { return {candidates_, candidate_count_}; }
  std::optional<Words> words() const {
    if (has_odd_words_ || forks_ > 0) return std::nullopt;
    return Words{text_, words_};
  }

  // LLVM calls these for the parts of a production.
  Node* parseType() { return Part(&Demangler::Type); }
  Node* parseName(NameState* /*state*/ = nullptr) { return Part(&Demangler::Entity); }
  Node* parseEncoding(bool /*parameters*/ = true) { return Part(&Demangler::Encoding); }
  Node* parseSourceName(NameState* /*state*/) { return Part(&Demangler::Identifier); }
  Node* parseTemplateArg() { return Part(&Demangler::UnusualArgument); }
  Node* parseTemplateArgs(bool /*tag*/ = false) { return Part(&Demangler::BracketedArguments); }
  Node* parseTemplateParam() { return Part(&Demangler::Parameter); }
  Node* parseTemplateParamDecl(TemplateParamList* /*list*/) {
    return Part(&Demangler::Declaration);
  }
  Node* parseExprPrimary() { return Part(&Demangler::Literal); }
  Node* parseUnresolvedName(bool /*global*/) { return Part(&Demangler::UnresolvedName); }

  // LLVM's own, with a limit on their recursion.
  Node* parseExpr();
  Node* parseBracedExpr();
  Node* parseQualifiedType();

 private:
  using Production = const Term* (Demangler::*)();

  // Collects the pieces of a production that LLVM is reading.
  struct Pieces {
    const char* taken_to;
    const Term* earlier = nullptr;
    const Term* last = nullptr;
  };

  class Nesting {
   public:
    explicit Nesting(Demangler& parser) : parser_(parser) { ++parser_.nesting_; }
    ~Nesting() { --parser_.nesting_; }
    bool TooDeep() const {
      if (__builtin_expect(parser_.nesting_ <= kMaxNesting, 1)) return false;
      parser_.too_complex_ = true;
      return true;
    }

   private:
    Demangler& parser_;
  };

  // Handing a production to LLVM.
  template <typename Reader>
  bool Delegate(Pieces& pieces, Reader read);
  template <typename Reader>
  const Term* Delegated(Reader read);
  Node* Part(Production production);
  void Append(Pieces& pieces, const Term* term);
  void AppendTextUpTo(Pieces& pieces, const char* end);

  // Names.
  const Term* Symbol();
  const Term* Encoding();
  const Term* WithObjectSize(const Term* parameter);
  const Term* SpecialName();
  const Term* VectorVariant();
  const Term* Entity();
  const Term* Name(const Term* root);
  const Term* NestedName(const Term* root);
  const Term* UnscopedName(const Term* root);
  const Term* LocalName();
  const Term* LocalEntity(const Term* scope);
  const Term* CoroutineFrame();
  const Term* Member(const Term* scope, const Term* module);
  const Term* UnusualMember(const Term* scope, const Term* module);
  const Term* BareName(const Term* scope);
  const Term* OperatorName();
  const Term* Module(const Term* parent);
  const Term* Identifier();
  std::string_view SourceName();

  // Types and template arguments.
  const Term* Type();
  const Term* NestedType();
  const Term* ModifiedType(const Term* modifier);
  const Term* OtherType();
  const Term* SubstitutedType();
  const Term* UnusualType();
  const Term* Substitution();
  const Term* Parameter();
  const Term* Declaration();
  const Term* Templated(const Term* name);
  const Term* Arguments();
  const Term* BracketedArguments();
  const Term* Argument();
  const Term* UnusualArgument();
  const Term* Constrained(const Term* term);

  // Expressions.
  const Term* Expression();
  const Term* Literal();
  const Term* ConceptId(const Term* encoding);
  const Term* UnresolvedName();
  const Term* UnresolvedQualifiers();
  const Term* QualifierLevels(const Term* scope);
  const Term* UnresolvedBase();

  static bool IsDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
  static bool IsLower(char c) { return static_cast<unsigned char>(c - 'a') < 26; }

  // With a literal for `letters`, this is one test of a constant's bit.
  CXXREMAP_ALWAYS_INLINE static bool IsOneOf(char c, std::string_view letters) {
    uint64_t set = 0;
#pragma GCC unroll 16
    for (const char letter : letters) set |= uint64_t{1} << (letter - 'A');
    const unsigned offset = static_cast<unsigned char>(c - 'A');
    return offset < 64 && (set >> offset & 1) != 0;
  }

  bool Eat(char c) {
    if (*First != c) return false;
    ++First;
    return true;
  }

  // The bytes read since `start`.
  const Term* Since(const char* start, Kind kind = Kind::kText) {
    return make_.LeafOfKept(kind, {start, static_cast<size_t>(First - start)});
  }

  // The next few bytes.
  const Term* Take(size_t size, Kind kind = Kind::kText) {
    First += size;
    return Since(First - size, kind);
  }

  // A pair, or null if reading either side failed. C++ does not order the evaluation of arguments,
  // so at most one may be a call that reads.
  CXXREMAP_ALWAYS_INLINE const Term* Both(Kind kind, const Term* left, const Term* right) {
    return left != nullptr && right != nullptr ? make_.Pair(kind, left, right) : nullptr;
  }

  // Makes a term available to later substitutions.
  CXXREMAP_ALWAYS_INLINE const Term* Remember(const Term* term) {
    if (__builtin_expect(candidate_count_ == candidate_room_, 0)) return nullptr;
    return candidates_[candidate_count_++] = term;
  }

  CXXREMAP_ALWAYS_INLINE const Term* AddWord(const Term* term) {
    words_.push_back(term);
    return term;
  }

  // Returns whether to take the side that `usual` names for this reading's compiler.
  bool Fork(bool usual) { return usual != (forks_++ == reading_.exception); }

  TermFactory make_;
  const StockTerms* stock_ = nullptr;
  const Term** candidates_ = nullptr;
  size_t candidate_count_ = 0;
  // Room for substitution candidates. There is at most one for each byte of the text.
  size_t candidate_room_ = 0;
  std::string_view text_;
  llvm::SmallVector<const Term*, 64> words_;
  bool has_odd_words_ = false;  // See Parser::ListWords().
  Pieces* pieces_ = nullptr;
  llvm::itanium_demangle::NameType placeholder_{""};
  Reading reading_;
  int forks_ = 0;
  int nesting_ = 0;
  ptrdiff_t rereading_left_ = 0;
  bool in_conversion_ = false;
  bool too_complex_ = false;
};

}  // namespace cxxremap

#endif  // REMAP_NAMES_ITANIUM_DEMANGLER_H_
