#include "remap/names/itanium/numbered.h"

#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/levels.h"
#include "remap/names/itanium/spelling.h"

namespace cxxremap {
namespace {

constexpr std::string_view kDigits = "0123456789";

// The first and last pieces of "Ul" TYPE... "E" [N] "_" or "Ut" [N] "_". Empty for anything else.
std::pair<llvm::StringRef, llvm::StringRef> EndsOfUnnamed(const Term& bare) {
  const Term* first = &bare;
  while (first->kind == Kind::kJoin) first = first->left;
  const Term* last = bare.kind == Kind::kJoin ? bare.right : &bare;
  if (first->kind != Kind::kText || last->kind != Kind::kText) return {};
  const llvm::StringRef start = first->text();
  if (!start.starts_with("Ul") && !start.starts_with("Ut")) return {};
  return {start, last->text()};
}

// The ABI leaves out the number of the first, and gives the second 0.
std::optional<uint32_t> FromSequence(llvm::StringRef digits) {
  uint32_t number = 0;
  if (digits.empty()) return 1;
  return digits.size() > 6 || digits.getAsInteger(10, number) ? std::nullopt
                                                              : std::optional(number + 2);
}

std::string SequenceOf(uint32_t number) { return number < 2 ? "" : std::to_string(number - 2); }

std::string Parameters(const Term* list) {
  std::vector<std::string> spelled;
  // Besides the types, a lambda has the text around them and perhaps declarations.
  for (size_t bytes = 0; list != nullptr && bytes < kMaxSpellingBytes;) {
    const Term* item = list->kind == Kind::kJoin ? list->right : list;
    list = list->kind == Kind::kJoin ? list->left : nullptr;
    if (item->kind == Kind::kText || item->kind == Kind::kJoin) continue;
    if (item->kind == Kind::kBuiltin && item->text() == "v") continue;
    bytes += spelled.emplace_back(CxxSpelling(*item)).size();
  }
  return "(" + llvm::join(llvm::reverse(spelled), ", ") + ")";
}

// One part of a qualified name.
std::string Part(const Term& name, bool with_number) {
  const Term& bare = *Unwrapped(name.right);
  const std::optional<uint32_t> number = NumberOf(name);
  if (IsNumberedPerFile(name)) return with_number ? std::string(bare.text()) : "$_";
  const std::string suffix = with_number && number ? "#" + std::to_string(*number) : "";
  if (const llvm::StringRef start = EndsOfUnnamed(bare).first; !start.empty()) {
    return (start[1] == 'l' ? "{lambda" + Parameters(&bare) : "{unnamed type") + suffix + "}";
  }
  if (IsConstructorOrDestructor(bare)) {
    Levels levels;
    Dissect(name.left, levels);
    const bool named = !levels.empty() && levels.back().bare()->IsLeaf();
    return (bare.text()[0] == 'D' ? "~" : "") + (named ? CxxSpelling(*levels.back().bare()) : "");
  }
  return bare.IsLeaf() ? CxxSpelling(bare) + (number > 1U ? suffix : "") : "operator";
}

std::string SiblingsName(const Term& name, bool with_parameters) {
  std::string text = Part(name, false);
  std::string parameters;
  const Term* scope = name.left;
  for (int depth = 0; scope != nullptr && !scope->IsLeaf(); scope = scope->left) {
    if (++depth > kMaxNesting || text.size() > kMaxSpellingBytes) break;
    if (scope->kind == Kind::kFunction && with_parameters) parameters = Parameters(scope->right);
    if (scope->kind == Kind::kMethod && with_parameters && scope->right->text() == "K") {
      parameters += " const";
    }
    if (scope->kind != Kind::kScoped) continue;
    text.insert(0, Part(*scope, true) + std::exchange(parameters, "") + "::");
  }
  return text;
}

}  // namespace

bool MayHaveNumbers(std::string_view name) {
  const llvm::StringRef rest = llvm::StringRef(name).split("_Z").second;
  return rest.contains('Z') || rest.contains('$') || rest.contains("Ul") || rest.contains("Ut");
}

bool IsNumberedPerFile(const Term& name) {
  const Term& bare = *Unwrapped(name.right);
  if (bare.kind != Kind::kIdentifier) return false;
  llvm::StringRef text = bare.text();
  return text.consume_front("$_") && !text.empty() && text.find_first_not_of(kDigits) == text.npos;
}

std::optional<uint32_t> NumberOf(const Term& name) {
  if (name.kind != Kind::kScoped) return std::nullopt;
  const Term& bare = *Unwrapped(name.right);
  if (IsNumberedPerFile(name)) {
    const std::optional<uint32_t> number = FromSequence(bare.text().substr(2));
    return number ? std::optional(*number - 2) : std::nullopt;
  }
  if (llvm::StringRef end = EndsOfUnnamed(bare).second; end.consume_back("_")) {
    return FromSequence(end.drop_front(end.rtrim(kDigits).size()));
  }
  if (bare.kind != Kind::kIdentifier || name.left->kind != Kind::kLocal) return std::nullopt;
  const Term* discriminator = name.left->right;
  return FromSequence(discriminator != nullptr ? llvm::StringRef(discriminator->text()).trim('_')
                                               : "");
}

const Term* Sibling(const Term& name, uint32_t number, TermFactory& make) {
  const Term* scope = name.left;
  const Term* bare = Unwrapped(name.right);
  const std::string sequence = SequenceOf(number);
  if (IsNumberedPerFile(name)) {
    bare = make.Leaf(Kind::kIdentifier, "$_" + std::to_string(number));
  } else if (const llvm::StringRef end = EndsOfUnnamed(*bare).second; !end.empty()) {
    const Term* last =
        make.Leaf(Kind::kText, end.drop_back().rtrim(kDigits).str() + sequence + "_");
    bare = bare->kind == Kind::kJoin ? make.Join(bare->left, last) : last;
  } else {
    const std::string text = sequence.size() > 1 ? "__" + sequence + "_" : "_" + sequence;
    scope = make.Pair(Kind::kLocal, scope->left,
                      sequence.empty() ? nullptr : make.Leaf(Kind::kText, text));
  }
  return make.Pair(Kind::kScoped, scope, WithWrappersOf(name.right, bare, make));
}

std::string ShortSiblingsName(const Term& name) { return SiblingsName(name, false); }

std::string LongSiblingsName(const Term& name, std::string_view file) {
  const bool with_file = IsNumberedPerFile(name) && !file.empty();
  return (with_file ? std::string(file) + ";" : "") + SiblingsName(name, true);
}

}  // namespace cxxremap
