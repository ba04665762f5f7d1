#include "remap/names/itanium/spelling.h"

#include <algorithm>

#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/printer.h"
#include "remap/names/itanium/shorten.h"
#include "remap/names/profile_name.h"

namespace cxxremap {
namespace {

constexpr std::string_view kEllipsis = "...";

std::string CutShort(std::string text, size_t max_bytes = kMaxSpellingBytes) {
  if (text.size() <= max_bytes) return text;
  size_t size = max_bytes - std::min(max_bytes, kEllipsis.size());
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

std::string CxxSpelling(std::string_view profile_name, size_t max_bytes) {
  ProfileName name = ProfileName::Split(profile_name);
  Parser parser;
  const Term* term = IsMangled(name.symbol) ? parser.Parse(name.symbol).term : nullptr;
  if (term == nullptr) return CutShort(std::string(profile_name), max_bytes);
  std::optional<std::string> spelled = Demangle(name.symbol);
  if (!spelled) spelled = Outline(*term);
  name.symbol = *spelled;
  name.underscore = false;
  return Shorten(name.Join(), max_bytes);
}

std::string CxxSpelling(const Term& term) {
  if (term.kind == Kind::kIdentifier || term.kind == Kind::kOperator) {
    return CutShort(SpellUnqualified(term).value_or(std::string(term.text())));
  }
  const std::optional<std::string> mangled = Mangle(term, Grammar::kType);
  if (!mangled) return CutShort(Outline(term));
  const bool encoding = term.kind == Kind::kFunction || term.kind == Kind::kEntity;
  // Substitutions can have made a part deeper than the text that it came from.
  if (Parser().Parse(*mangled, encoding ? Grammar::kEncoding : Grammar::kType).term == nullptr)
    return CutShort(*mangled);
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
