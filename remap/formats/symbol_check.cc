#include "remap/formats/symbol_check.h"

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/names/profile_name.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using llvm::StringRef;

bool IsPath(StringRef symbol) {
  for (const StringRef extension : {".profraw", ".profdata", ".proftext", ".prof", ".afdo",
                                    ".fdata", ".yaml", ".txt", ".o", ".obj", ".a", ".so"}) {
    if (symbol.ends_with(extension)) return true;
  }
  if (symbol.starts_with("/") || symbol.starts_with("./") || symbol.starts_with("../")) return true;
  // BOLT numbers its names, as in "f/1", and Go has "net/http.Get".
  const StringRef last = symbol.rsplit('/').second;
  return !llvm::all_of(last, llvm::isDigit) && !last.contains('.');
}

// What the entry is, with advice. Empty if it can be a symbol.
std::string_view WhatElse(StringRef entry) {
  if (entry.starts_with("_Z") && !entry.contains(' ') && !entry.contains('\t') &&
      !entry.contains(','))
    return "";
  if (entry.contains("-[") || entry.contains("+[")) return "";  // An Objective-C method.
  const ProfileName parts = ProfileName::Split(entry);
  const StringRef symbol = entry.drop_front(parts.separator != '\0' ? parts.file.size() + 1 : 0);
  if (symbol.contains("::") || (symbol.ends_with(")") && symbol.contains('('))) {
    return "a demangled name; list the mangled ones, as `nm` does without -C";
  }
  if (IsPath(symbol)) return "the path of a file; pass the files themselves";
  const bool is_symbol = !symbol.empty() && !llvm::isDigit(symbol.front()) &&
                         symbol.find_first_of(" \t\"',={}|\\") == StringRef::npos;
  return is_symbol ? "" : "not a symbol";
}

}  // namespace

void SymbolCheck::Add(std::string_view entry) {
  ++entries_;
  if (!WhatElse(entry).empty() && doubts_++ == 0) first_doubt_ = entry;
}

absl::Status SymbolCheck::Verdict() const {
  if (StringRef(text_.bytes()).starts_with("#!")) {
    return FileError(text_.name(),
                     "a script, which holds no names; pass the binary that it runs (libtool keeps "
                     "that in .libs/)");
  }
  return 2 * doubts_ > entries_ ? absl::InvalidArgumentError(FirstDoubt()) : absl::OkStatus();
}

std::string SymbolCheck::FirstDoubt() const {
  if (doubts_ == 0) return "";
  const StringRef before = text_.bytes().substr(0, text_.bytes().find(first_doubt_));
  return absl::StrFormat("%s:%d: '%s' is %s (%d of %d lines are no symbols)", text_.name(),
                         before.count('\n') + 1, std::string(first_doubt_.substr(0, 200)),
                         std::string(WhatElse(first_doubt_)), doubts_, entries_);
}

}  // namespace cxxremap
