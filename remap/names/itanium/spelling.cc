#include "remap/names/itanium/spelling.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "remap/names/itanium/arena.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/mangler.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/profile_name.h"

namespace cxxremap {

namespace {

namespace demangle = llvm::itanium_demangle;
using demangle::Node;

constexpr double kMaxBytes = 1 << 20;
constexpr int kMaxHeight = 600;

// LLVM's printer cannot be stopped, so each node is preceded by a bound on what it prints.
struct Cost {
  double bytes = 8;
  double forward_references = 0;  // Each will print as a template argument that comes later.
  size_t pack_size = 1;           // The longest pack in it.
  int height = 1;

  static const Cost& Of(const Node* node) { return reinterpret_cast<const Cost*>(node)[-1]; }

  template <typename Field>
  void Add(const Field& field) {
    if constexpr (std::is_convertible_v<Field, const Node*>) {
      AddChild(field);
    } else if constexpr (std::is_same_v<Field, demangle::NodeArray>) {
      for (const Node* item : field) AddChild(item);
    } else if constexpr (std::is_convertible_v<const Field&, std::string_view>) {
      bytes += static_cast<double>(std::string_view(field).size());
    }
  }

  void AddChild(const Node* node) {
    if (node == nullptr) return;
    const Cost& child = Of(node);
    bytes += child.bytes;
    forward_references += child.forward_references;
    pack_size = std::max(pack_size, child.pack_size);
    height = std::max(height, child.height + 1);
  }
};

template <typename T, typename... Others>
constexpr bool kIsAnyOf = (std::is_same_v<T, Others> || ...);

class CostingAllocator {
 public:
  template <typename T, typename... Fields>
  T* makeNode(Fields&&... fields) {
    Cost* cost = new (arena_.Allocate(sizeof(Cost) + sizeof(T))) Cost;
    (cost->Add(fields), ...);
    if constexpr (kIsAnyOf<T, demangle::ParameterPack>) {
      cost->pack_size = std::max(cost->pack_size, (fields.size() + ...));
    } else if constexpr (kIsAnyOf<T, demangle::ParameterPackExpansion, demangle::FoldExpr,
                                  demangle::SizeofParamPackExpr>) {
      cost->bytes *= static_cast<double>(cost->pack_size);
    } else if constexpr (kIsAnyOf<T, demangle::ForwardTemplateReference>) {
      cost->forward_references = 1;
      ++forward_nodes_;
    }
    return new (cost + 1) T(std::forward<Fields>(fields)...);
  }

  void* allocateNodeArray(size_t size) { return arena_.Allocate(size * sizeof(void*)); }

  // What a forward reference stands for may hold the others, and so on.
  bool Fits(const Node* root) const {
    const Cost& cost = Cost::Of(root);
    return cost.bytes * std::pow(1 + cost.forward_references, forward_nodes_) <= kMaxBytes &&
           cost.height <= kMaxHeight / (1 + forward_nodes_);
  }

 private:
  Arena arena_;
  int forward_nodes_ = 0;
};

// What LLVM's demangler prints for a symbol or a type, unless it rejects that, or the text might be
// longer than a megabyte. Its recursion has no limit, so Parser must have accepted the input.
std::optional<std::string> Demangle(std::string_view mangled) {
  demangle::ManglingParser<CostingAllocator> parser(mangled.data(),
                                                    mangled.data() + mangled.size());
  const Node* root = parser.parse();
  if (root == nullptr || !parser.ForwardTemplateRefs.empty() || !parser.ASTAllocator.Fits(root))
    return std::nullopt;
  demangle::OutputBuffer out;
  root->print(out);
  std::string text(out.getBuffer(), out.getCurrentPosition());
  std::free(out.getBuffer());
  return text;
}

constexpr std::string_view kEllipsis = "...";

// What stands between two brackets.
struct Group {
  size_t begin;
  size_t end;
  size_t depth;
  bool is_parameters;  // In parentheses that nothing else encloses.
};

// The size of the "operator<<" or the like that `text` starts with, or zero.
size_t OperatorSize(llvm::StringRef text) {
  llvm::StringRef rest = text;
  if (!rest.consume_front("operator")) return 0;
  const llvm::StringRef symbol = rest.take_front(rest.find_first_not_of("<=>-"));
  // In "operator<<int>", the last bracket opens the template arguments.
  const bool opens = symbol.size() > 1 && symbol.ends_with("<") &&
                     rest.drop_front(symbol.size()).find_first_of("([,>)") != 0;
  return text.size() - rest.size() + symbol.size() - (opens ? 1 : 0);
}

// In the order in which to elide them, which puts each after those in it.
std::vector<Group> GroupsIn(llvm::StringRef text) {
  std::vector<Group> groups;
  std::vector<size_t> open;
  for (size_t i = 0; i < text.size(); ++i) {
    i += OperatorSize(text.drop_front(i));
    if (i == text.size()) break;
    const char before = i > 0 ? text[i - 1] : ' ';
    // An expression's "<" and ">" have blanks around them.
    if (text[i] == '(' || (text[i] == '<' && before != ' ' && text.substr(i + 1, 1) != " ")) {
      open.push_back(i);
      continue;
    }
    if (open.empty()) continue;
    const bool parentheses = text[open.back()] == '(';
    if (text[i] != (parentheses ? ')' : '>') || before == '-') continue;
    const size_t begin = open.back() + 1;
    open.pop_back();
    groups.push_back({begin, i, open.size(), parentheses && open.empty()});
  }
  llvm::sort(groups, [](const Group& a, const Group& b) {
    return std::tuple(a.is_parameters, b.depth, b.end - b.begin, a.begin) <
           std::tuple(b.is_parameters, a.depth, a.end - a.begin, b.begin);
  });
  return groups;
}

std::string Elided(std::string_view text, std::vector<Group> groups) {
  llvm::sort(groups, [](const Group& a, const Group& b) { return a.begin < b.begin; });
  std::string result;
  size_t copied = 0;
  for (const Group& group : groups) {
    if (group.begin < copied || group.end - group.begin <= kEllipsis.size()) continue;
    result.append(text.substr(copied, group.begin - copied)).append(kEllipsis);
    copied = group.end;
  }
  return result.append(text.substr(copied));
}

// Fits a demangled name into `max_bytes`, by putting "..." in place of its template arguments,
// innermost first, then of its parameters, and then of its start.
std::string Shorten(std::string_view demangled, size_t max_bytes) {
  if (demangled.size() <= max_bytes) return std::string(demangled);
  const std::vector<Group> groups = GroupsIn(demangled);
  const auto through = [&](const Group& last) {
    return Elided(demangled, {groups.data(), &last + 1});
  };
  const auto enough = llvm::partition_point(
      groups, [&](const Group& last) { return through(last).size() > max_bytes; });
  if (enough != groups.end()) return through(*enough);

  const std::string text = Elided(demangled, groups);
  size_t start = text.size() - (max_bytes - std::min(max_bytes, kEllipsis.size()));
  while ((text[start] & 0xC0) == 0x80) ++start;  // Not inside a UTF-8 sequence.
  return std::string(kEllipsis.substr(0, max_bytes)).append(text, start);
}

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
std::string RoughSpelling(const Term& term) {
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
  if (!spelled) spelled = RoughSpelling(*term);
  name.symbol = *spelled;
  name.underscore = false;
  return Shorten(name.Join(), max_bytes);
}

std::string CxxSpelling(const Term& term) {
  if (term.kind == Kind::kIdentifier || term.kind == Kind::kOperator) {
    return CutShort(SpellUnqualified(term).value_or(std::string(term.text())));
  }
  const std::optional<std::string> mangled = Mangle(term, Grammar::kType);
  if (!mangled) return CutShort(RoughSpelling(term));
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
