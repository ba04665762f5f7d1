#include "remap/names/itanium/mangler.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string_view>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallString.h"
#include "remap/names/itanium/limits.h"

namespace cxxremap {
namespace {

class Mangler {
 public:
  void Symbol(const Term& term) {
    const Term* name = term.kind == Kind::kEntity ? term.left : nullptr;
    if (name != nullptr && name->kind == Kind::kScoped && name->left->kind == Kind::kRoot &&
        name->right->kind == Kind::kIdentifier) {
      out_ += name->right->text();  // C names and global variables are not mangled.
      return;
    }
    out_ += term.kind == Kind::kBlock ? "___Z" : "_Z";
    Write(&term);
  }

  void Write(const Term* term) {
    if (term == nullptr) return;
    if (term->kind == Kind::kText || term->kind == Kind::kBuiltin) {
      out_ += term->text();
    } else if (const Step step(*this); step.Allowed()) {
      if (term->kind == Kind::kIdentifier && term->length < 100)
        return ShortIdentifier(term->text());
      WriteKind(*term);
    }
  }

  // A <name>. Its last part is not substituted, nor made available for that.
  void Name(const Term& term) {
    const Term& name = term.kind == Kind::kMethod ? *term.left : term;
    const Term* root = &name;
    while (root->IsName() && ++steps_ < kMaxSteps) root = root->left;
    if (root->kind == Kind::kLocal) {
      out_ += 'Z';
      Write(root->left);
    }
    const bool nested = term.kind == Kind::kMethod || IsNested(name);
    if (nested) out_ += 'N';
    if (term.kind == Kind::kMethod) Write(term.right);
    LastPart(name);
    if (nested) out_ += 'E';
    if (root->kind == Kind::kLocal) Write(root->right);
  }

  std::optional<std::string> Finish() {
    if (steps_ >= kMaxSteps) return std::nullopt;
    return std::string(out_);
  }

 private:
  static constexpr size_t kMaxSteps = 8 * kMaxSymbolBytes;

  class Step {
   public:
    explicit Step(Mangler& mangler) : mangler_(mangler) {
      if (++mangler_.depth_ > kMaxWalkDepth || mangler_.out_.size() > kMaxSymbolBytes) {
        mangler_.steps_ = kMaxSteps;
      }
    }
    ~Step() { --mangler_.depth_; }
    bool Allowed() const { return ++mangler_.steps_ < kMaxSteps; }

   private:
    Mangler& mangler_;
  };

  // One digit and two are about equally likely, so that choice is arithmetic and not a branch.
  void ShortIdentifier(std::string_view text) {
    const size_t digits = text.size() < 10 ? 1 : 2;
    const size_t start = out_.size();
    out_.resize_for_overwrite(start + digits + text.size());
    char* const to = &out_[start];
    to[0] = static_cast<char>('0' + text.size() / 10);
    to[digits - 1] = static_cast<char>('0' + text.size() % 10);
    text.copy(to + digits, text.size());
  }

  void WriteKind(const Term& term) {
    switch (term.kind) {
      case Kind::kTag:
        out_ += 'B';
        [[fallthrough]];
      case Kind::kIdentifier:
        Number(term.length, 10);
        [[fallthrough]];
      case Kind::kRoot:
      case Kind::kOperator:
      case Kind::kBuiltin:
      case Kind::kFileName:
      case Kind::kFrame:
      case Kind::kText:
        out_ += term.text();
        return;
      case Kind::kInternal:
      case Kind::kAttached:
      case Kind::kDeclared:
        Write(term.right);
        return Write(term.left);
      case Kind::kRefined:
        return Write(term.right);
      case Kind::kScoped:
      case Kind::kTemplated:
      case Kind::kMethod:
      case Kind::kInitializer:
        if (Substitute(term)) return;
        Name(term);
        return Remember(term);
      case Kind::kEntity:
      case Kind::kFunction:
        Name(*term.left);
        return Write(term.right);
      case Kind::kType:
      case Kind::kModule:
        if (Substitute(term)) return;
        Contents(term);
        return Remember(term);
      case Kind::kUnresolved:
        QualifierLevels(*term.left);
        out_ += 'E';
        return;
      case Kind::kVector:
        Write(term.right);
        return Symbol(*term.left);
      case Kind::kTagged:
      case Kind::kConstrained:
      case Kind::kLocal:
      case Kind::kJoin:
      case Kind::kBlock:
      case Kind::kPath:
        Write(term.left);
        return Write(term.right);
    }
  }

  void Contents(const Term& type) {
    Write(type.left);
    // A member function's type takes a number, but is never the same as another function type.
    if (StartsWith(type, "M") && type.right->kind == Kind::kType && IsFunctionType(*type.right)) {
      Write(type.right->left);
      Write(type.right->right);
      ++next_number_;
    } else {
      Write(type.right);
    }
  }

  static const Term& FirstPiece(const Term& type) {
    const Term* first = type.left;
    if (first == nullptr) return type;
    while (first->kind == Kind::kJoin) first = first->left;
    return *first;
  }

  static bool StartsWith(const Term& type, std::string_view code) {
    return FirstPiece(type).kind == Kind::kText && FirstPiece(type).text() == code;
  }

  static bool IsFunctionType(const Term& type) {
    if (FirstPiece(type).kind != Kind::kText) return false;
    std::string_view text = FirstPiece(type).text();
    text.remove_prefix(std::min(text.find_first_not_of("rVK"), text.size()));
    return text.substr(0, 1) == "F" || (text.size() > 1 && text[0] == 'D' &&
                                        std::string_view("oOwx").find(text[1]) != text.npos);
  }

  bool IsNested(const Term& name) const {
    const Term& bare = name.kind == Kind::kTemplated ? *name.left : name;
    if (bare.kind != Kind::kScoped) return false;
    const Term& scope = *bare.left;
    return scope.kind != Kind::kRoot && scope.kind != Kind::kLocal && scope.key != stock_.std->key;
  }

  void Prefix(const Term& term) {
    const Step step(*this);
    if (!step.Allowed() || term.kind == Kind::kRoot || term.kind == Kind::kLocal) return;
    if (!term.IsName()) return Write(&term);
    if (term.key == stock_.std->key) {
      out_ += "St";
      return;
    }
    if (Substitute(term)) return;
    LastPart(term);
    if (term.kind != Kind::kInitializer || term.right == nullptr) Remember(term);
  }

  void LastPart(const Term& name) {
    if (name.kind == Kind::kInitializer && name.left->kind != Kind::kInitializer) {
      LastPart(*name.left);
      out_ += 'M';
    } else if (name.kind == Kind::kScoped) {
      Prefix(*name.left);
      if (name.right->kind == Kind::kFrame) FrameName(name);
      Write(name.right);
    } else if (name.kind == Kind::kTemplated) {
      Prefix(*name.left);
      Arguments(*name.right);
    } else {
      out_ += '?';  // A rule put a type where only a name can be. The result will not parse.
    }
  }

  // What comes before ".Frame": a length, and the coroutine's whole symbol.
  CXXREMAP_NEVER_INLINE void FrameName(const Term& frame) {
    if (frame.left->kind != Kind::kLocal) return;
    const auto inner = std::make_unique<Mangler>();
    inner->depth_ = depth_;
    inner->steps_ = steps_;
    inner->Symbol(*frame.left->left->left);
    steps_ = inner->steps_;
    Number(inner->out_.size() + frame.right->length, 10);
    out_ += inner->out_;
  }

  void Arguments(const Term& arguments) {
    out_ += 'I';
    Write(&arguments);
    out_ += 'E';
  }

  void QualifierLevels(const Term& term) {
    const Step step(*this);
    if (!step.Allowed()) return;
    if (!term.IsName()) return Write(&term);
    QualifierLevels(*term.left);
    if (term.kind == Kind::kTemplated) return Arguments(*term.right);
    Write(term.right);
  }

  bool Substitute(const Term& term) {
    const bool may_be_seen = (seen_bits_ & BitOf(term)) != 0;
    if (const auto seen = may_be_seen ? numbers_.find(Id(term)) : numbers_.end();
        seen != numbers_.end()) {
      out_ += 'S';
      if (seen->second > 0) Number(seen->second - 1, 36);
      out_ += '_';
      return true;
    }
    const Term* scoped = term.kind == Kind::kTemplated ? term.left : &term;
    if (scoped->kind != Kind::kScoped || scoped->left->key != stock_.std->key) return false;
    for (const char letter : std::string_view("absiod")) {
      if (stock_.abbreviations[letter - 'a']->key != term.key) continue;
      out_ += 'S';
      out_ += letter;
      return true;
    }
    return false;
  }

  void Remember(const Term& term) {
    seen_bits_ |= BitOf(term);
    numbers_.try_emplace(Id(term), next_number_++);
  }

  static uint64_t BitOf(const Term& term) { return uint64_t{1} << (term.key.high >> 58); }

  // Enough bits for one name. DenseMap keeps the highest numbers for itself.
  static uint64_t Id(const Term& term) { return (term.key.Folded() >> 2) + term.occurrence; }

  void Number(uint32_t number, int base) {
    char digits[16];
    const char* end = std::to_chars(std::begin(digits), std::end(digits), number, base).ptr;
    for (const char* c = digits; c != end; ++c) out_ += static_cast<char>(*c >= 'a' ? *c - 32 : *c);
  }

  const StockTerms& stock_ = Equivalences::None().stock();
  llvm::SmallString<1024> out_;
  llvm::SmallDenseMap<uint64_t, uint32_t, 64> numbers_;
  uint64_t seen_bits_ = 0;  // The BitOf() each of those, which saves most searches.
  uint32_t next_number_ = 0;
  size_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace

std::optional<std::string> Mangle(const Term& term, Grammar grammar) {
  Mangler mangler;
  if (grammar == Grammar::kSymbol) {
    mangler.Symbol(term);
  } else {
    mangler.Write(&term);
  }
  return mangler.Finish();
}

}  // namespace cxxremap
