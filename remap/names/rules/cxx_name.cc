#include "remap/names/rules/cxx_name.h"

#include "absl/status/status.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/itanium/limits.h"
#include "remap/names/itanium/parser.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/rules/words.h"

namespace cxxremap {
namespace {

bool IsIdentifierCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

bool IsOperator(llvm::StringRef part) {
  return part.consume_front("operator") && !part.empty() && !IsIdentifierCharacter(part[0]);
}

// Why `part` is no identifier, or nothing.
std::string_view FaultIn(llvm::StringRef part) {
  if (part.empty()) return "has an empty part";
  if (part.contains("[abi:")) return "has an ABI tag; leave it out, and use `tag` if it changed";
  if (part.contains('<')) {
    return "has template arguments; leave them out, or use `type` for one specialisation";
  }
  if (part.contains('('))
    return "has parameters; leave them out, or use `encoding` for one overload";
  if (part[0] == '~') return "is a destructor, which follows its class; rename that";
  if (part.contains('/') || part.contains('.')) return "is not a C++ name; for a file, use `path`";
  if (llvm::isDigit(part[0]) || !llvm::all_of(part, IsIdentifierCharacter)) {
    return "is not a C++ name such as shop::Cart";
  }
  return "";
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MangleCxxName(std::string_view name) {
  const auto error = [&](std::string_view fault) {
    return absl::InvalidArgumentError((Quoted(name) + " ").append(fault));
  };
  llvm::StringRef rest = name;
  rest.consume_front("::");
  llvm::SmallVector<llvm::StringRef> parts;
  rest.split(parts, "::");
  if (parts.size() > kMaxScopes || name.size() > kMaxSymbolBytes / 2) return error("is too long");

  std::string scope;
  std::vector<std::string> last;
  for (llvm::StringRef& part : parts) {
    if (!last.empty()) scope += last[0];
    part = part.trim();
    if (part == "(anonymous namespace)" || part == "{anonymous}") {
      last = {"12_GLOBAL__N_1"};
    } else if (IsOperator(part) && &part == &parts.back()) {
      last = Parser::OperatorCodes(part);
      if (last.empty()) return error("has an operator that `rename` cannot spell; use `name`");
    } else if (const std::string_view fault = FaultIn(part); fault.empty()) {
      last = {std::to_string(part.size()) + part.str()};
    } else {
      return error(fault);
    }
  }
  if (!scope.empty()) {
    for (std::string& mangled : last) mangled.insert(0, "N" + scope).push_back('E');
  }
  return last;
}

std::optional<std::string> MangleBuiltinType(std::string_view spelling) {
  for (const Term* builtin : Equivalences::None().stock().builtins) {
    if (builtin != nullptr && CxxSpelling(*builtin) == spelling)
      return std::string(builtin->text());
  }
  return std::nullopt;
}

}  // namespace cxxremap
