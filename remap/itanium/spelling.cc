#include "remap/itanium/spelling.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "llvm/ADT/DenseMap.h"
#include "llvm/Demangle/Demangle.h"
#include "remap/itanium/limits.h"
#include "remap/itanium/mangler.h"
#include "remap/itanium/parser.h"
#include "remap/name/profile_name.h"

namespace cxxremap {
namespace {

constexpr std::string_view kEllipsis = "...";

// LLVM's printer cannot be stopped, so it gets only names that are sure to print in about this many
// bytes, and to keep its stack small.
constexpr double kMaxPrintedBytes = 1 << 20;
constexpr int kMaxPrintedDepth = 600;

// An upper bound on what LLVM prints for a term.
class PrintedSize {
 public:
  bool Fits(const Term& term) {
    Measure(&term, 0);
    return !too_deep_ && sizes_[&term].bytes <= kMaxPrintedBytes;
  }

 private:
  struct Size {
    double bytes = 0;
    int height = 0;
  };

  Size Measure(const Term* term, int depth) {
    too_deep_ |= depth > kMaxPrintedDepth;
    if (term == nullptr || too_deep_) return {};
    if (const auto known = sizes_.find(term); known != sizes_.end()) {
      too_deep_ |= depth + known->second.height > kMaxPrintedDepth;
      return known->second;
    }
    const Size size = term->IsLeaf() ? Size{term->length + 4.0, 1} : MeasurePair(*term, depth + 1);
    return sizes_[term] = size;
  }

  Size MeasurePair(const Term& term, int depth) {
    const Size left = Measure(term.left, depth);
    const Size right = Measure(term.right, depth);
    Size size = {left.bytes + right.bytes, std::max(left.height, right.height) + 1};
    if (term.kind == Kind::kFunction) {
      // Each template parameter prints as an argument of the name, and each pack expansion repeats
      // its pattern for every item of one.
      const Uses uses = UsesIn(term.right);
      const Uses own = UsesIn(term.left);
      const double items = ItemsIn(*term.left);
      size.bytes += (uses.parameters + own.parameters) * left.bytes;
      for (int i = 0; i < uses.expansions && size.bytes <= kMaxPrintedBytes; ++i) {
        size.bytes = i == 0 ? size.bytes + items * right.bytes : size.bytes * items;
      }
    }
    return size;
  }

  struct Uses {
    double parameters = 0;  // Uses of template parameters, with substitutions expanded.
    int expansions = 0;     // The deepest nesting of pack expansions.
  };

  Uses UsesIn(const Term* term) {
    if (term == nullptr || too_deep_ || term->kind == Kind::kFunction) return {};
    if (term->IsLeaf()) return {IsText(*term, "T") ? 1.0 : 0.0, 0};
    if (const auto known = uses_.find(term); known != uses_.end()) return known->second;
    const Uses left = UsesIn(term->left);
    const Uses right = UsesIn(term->right);
    const bool expands = term->left != nullptr && Expands(*term->left);
    return uses_[term] = {left.parameters + right.parameters,
                          std::max(left.expansions, right.expansions + (expands ? 1 : 0))};
  }

  static bool IsText(const Term& term, std::string_view start) {
    return term.kind == Kind::kText && term.text().substr(0, start.size()) == start;
  }

  static bool Expands(const Term& before) {
    const Term& last = before.kind == Kind::kJoin ? *before.right : before;
    return IsText(last, "Dp") ||
           (last.kind == Kind::kText && last.text().find("sp") != last.text().npos);
  }

  // At least the length of the longest pack among a name's own template arguments.
  static double ItemsIn(const Term& name) {
    const Term* templated = name.kind == Kind::kMethod ? name.left : &name;
    double longest = 1;
    if (templated->kind != Kind::kTemplated) return longest;
    for (const Term* list = templated->right; list != nullptr && !list->IsLeaf();
         list = list->left) {
      for (const Term* pack : {list, list->right}) {
        if (pack == nullptr) continue;
        pack = Unwrapped(pack);
        if (pack->kind != Kind::kJoin || pack->left->kind != Kind::kJoin) continue;
        double items = 1;
        for (const Term* item = pack->left->right; item->kind == Kind::kJoin; item = item->left)
          ++items;
        longest = std::max(longest, items);
      }
    }
    return longest;
  }

  llvm::DenseMap<const Term*, Size> sizes_;
  llvm::DenseMap<const Term*, Uses> uses_;
  bool too_deep_ = false;
};

std::optional<std::string> Demangle(std::string_view mangled) {
  const std::unique_ptr<char, decltype(&std::free)> text(llvm::itaniumDemangle(mangled), std::free);
  if (text == nullptr) return std::nullopt;
  return text.get();
}

std::string CutShort(std::string text) {
  if (text.size() <= kMaxSpellingBytes) return text;
  size_t size = kMaxSpellingBytes - kEllipsis.size();
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;  // Not inside a UTF-8 sequence.
  text.resize(size);
  return text.append(kEllipsis);
}

std::optional<std::string> SpellUnqualified(const Term& part) {
  const Term& bare = *Unwrapped(&part);
  if (bare.kind == Kind::kIdentifier) {
    if (IsAnonymousNamespace(bare.text())) return "(anonymous namespace)";
    return std::string(bare.text());
  }
  if (bare.kind != Kind::kOperator) return std::nullopt;
  return Demangle(std::string("_Z").append(bare.text()));
}

// The unqualified names in a name, outermost first. A local name starts with its function's.
std::vector<const Term*> PartsOf(const Term* name, const Term*& root) {
  std::vector<const Term*> parts;
  for (; name->IsName() && parts.size() < kMaxScopes; name = name->left) {
    if (name->kind == Kind::kScoped) parts.push_back(name->right);
  }
  root = name;
  std::reverse(parts.begin(), parts.end());
  return parts;
}

// What is left of a name that is too long to print, or that only we can read.
std::string Outline(const Term& term) {
  const Term* subject = SubjectOf(term);
  if (subject == nullptr) return std::string(kEllipsis);
  const Term* root = nullptr;
  std::string outline;
  for (const Term* part : PartsOf(subject, root)) {
    outline.append(outline.empty() ? "" : "::").append(SpellUnqualified(*part).value_or("..."));
    if (outline.size() > kMaxSpellingBytes) break;
  }
  return outline.append(" [...]");
}

}  // namespace

std::string CxxSpelling(std::string_view profile_name) {
  ProfileName name = ProfileName::Split(profile_name);
  Parser parser;
  const Term* term = IsMangled(name.symbol) ? parser.Parse(name.symbol).term : nullptr;
  if (term == nullptr) return CutShort(std::string(profile_name.substr(0, 2 * kMaxSpellingBytes)));
  std::optional<std::string> spelled;
  if (PrintedSize().Fits(*term)) spelled = Demangle(name.symbol);
  if (!spelled) spelled = Outline(*term);
  name.symbol = *spelled;
  name.underscore = false;
  return CutShort(name.Join());
}

std::string CxxSpelling(const Term& term) {
  if (term.kind == Kind::kIdentifier || term.kind == Kind::kOperator) {
    return CutShort(SpellUnqualified(term).value_or(std::string(term.text())));
  }
  const std::optional<std::string> mangled = Mangle(term, Grammar::kType);
  if (!mangled || !PrintedSize().Fits(term)) return CutShort(Outline(term));
  const bool encoding = term.kind == Kind::kFunction || term.kind == Kind::kEntity;
  return CutShort(Demangle(encoding ? "_Z" + *mangled : *mangled).value_or(*mangled));
}

std::vector<std::string> EnclosingScopes(std::string_view profile_name) {
  Parser parser;
  const Term* symbol = parser.Parse(ProfileName::Split(profile_name).symbol).term;
  const Term* subject = symbol != nullptr ? SubjectOf(*symbol) : nullptr;
  if (subject == nullptr) return {};
  const Term* root = nullptr;
  std::vector<const Term*> parts = PartsOf(subject, root);
  // A vtable belongs to its class, and whatever is local to what its function belongs to.
  bool is_class = symbol->kind == Kind::kJoin && symbol->right == subject;
  while (root->kind == Kind::kLocal && (subject = SubjectOf(*root->left->left)) != nullptr) {
    parts = PartsOf(subject, root);
    is_class = false;
  }
  if (!is_class && !parts.empty()) parts.pop_back();

  std::vector<std::string> scopes;
  for (const Term* part : parts) {
    const std::optional<std::string> text = SpellUnqualified(*part);
    if (!text || (!scopes.empty() && scopes.back().size() >= kMaxSpellingBytes)) break;
    scopes.push_back(CutShort(scopes.empty() ? *text : scopes.back() + "::" + *text));
  }
  return scopes;
}

std::optional<std::string> QualifiedName(const Term& name) {
  const Term* root = nullptr;
  std::string qualified;
  for (const Term* part : PartsOf(&name, root)) {
    const std::optional<std::string> text = SpellUnqualified(*part);
    if (!text || qualified.size() > kMaxSpellingBytes) return std::nullopt;
    qualified.append(qualified.empty() ? "" : "::").append(*text);
  }
  if (root->kind != Kind::kRoot || qualified.empty()) return std::nullopt;
  return qualified;
}

const Term* SubjectOf(const Term& symbol) {
  const Term* term = &symbol;
  while (!term->IsName()) {
    if (term->IsLeaf()) return nullptr;
    // Thunks, vtables and guards are a code, then their subject, then perhaps more text.
    const bool on_right = term->kind == Kind::kJoin && !term->right->IsLeaf();
    term = on_right ? term->right : term->left;
    if (term == nullptr) return nullptr;
  }
  return term;
}

}  // namespace cxxremap
