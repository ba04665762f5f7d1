#include "remap/symbols/name_list.h"

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/formats/open.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

bool IsType(StringRef word) { return word.size() == 1 && (llvm::isAlpha(word[0]) || word == "?"); }

bool IsUndefined(StringRef type) { return type == "U" || type == "w" || type == "v"; }

// llvm-nm prints dashes for a symbol of bitcode.
bool IsNumber(StringRef word) {
  return llvm::all_of(word, [](char c) { return llvm::isHexDigit(c) || c == '-'; });
}

// The symbol on a line of nm's, "ADDRESS [SIZE] TYPE NAME" or "NAME TYPE [ADDRESS [SIZE]]". Empty
// if the symbol is undefined, and nothing if the line has neither form.
std::optional<StringRef> NmSymbol(StringRef line) {
  if (!line.contains(' ')) return std::nullopt;
  llvm::SmallVector<StringRef> all_words;
  llvm::SplitString(line, all_words);
  llvm::ArrayRef<StringRef> words = all_words;
  if (words.size() > 2 && words[0].ends_with(":")) words = words.drop_front();  // nm -A.
  if (words.size() < 2) return std::nullopt;

  const auto defined = [](StringRef type, StringRef name) {
    // ELF's version follows an "@", which is also a part of each of MSVC's names.
    if (!name.starts_with("?")) name = name.split('@').first;
    return IsUndefined(type) ? "" : name;
  };
  constexpr size_t kShortestAddress = 8;
  const StringRef address =
      words[0].substr(words[0].rfind(':') + 1);  // nm -A may put a file first.
  const bool has_address = address.size() >= kShortestAddress && IsNumber(address);
  const bool is_posix = words.size() == 2
                            ? IsUndefined(words[1])
                            : IsType(words[1]) && llvm::all_of(words.drop_front(2), IsNumber);
  if (!has_address && is_posix) {
    return defined(words[1], words[0]);
  }
  if (!has_address) return IsUndefined(words[0]) ? std::optional<StringRef>("") : std::nullopt;
  const size_t type = IsType(words[1]) ? 1 : 2;
  if (type + 1 >= words.size() || !IsType(words[type])) return std::nullopt;
  return defined(words[type], line.drop_front(words[type + 1].data() - line.data()));
}

}  // namespace

absl::StatusOr<Symbols> ReadNameList(const Input& input) {
  const absl::StatusOr<Input> text = input.AsText();
  if (!text.ok()) {
    return absl::InvalidArgumentError(std::string(text.status().message()) +
                                      ", and it is no known kind of binary or profile");
  }
  Symbols symbols;
  SymbolCheck check(*text);
  for (StringRef rest = text->bytes(); !rest.empty();) {
    // Most lines are one mangled name, and need only this pass.
    const StringRef word = rest.take_front(std::strcspn(rest.data(), "\n \t,:"));
    if (word.starts_with("_Z") && rest.drop_front(word.size()).starts_with("\n")) {
      check.AddMangled();
      symbols.names.push_back(word);
      rest = rest.drop_front(word.size() + 1);
      continue;
    }
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    line = line.trim(" \t");
    // nm heads each member of an archive with "member.o:".
    if (line.starts_with("#") || line.ends_with(":")) continue;
    const StringRef name = NmSymbol(line).value_or(line);
    if (name.empty()) continue;
    check.Add(name);
    symbols.names.push_back(name);
  }
  RETURN_IF_ERROR(check.Verdict());
  if (std::string doubt = check.FirstDoubt(); !doubt.empty()) {
    symbols.warnings.push_back(std::move(doubt));
  }
  symbols.storage = std::make_shared<Input>(*text);
  return symbols;
}

}  // namespace cxxremap
