#include "remap/formats/open.h"

#include <array>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "remap/formats/bolt/fdata.h"
#include "remap/formats/bolt/yaml.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/order/order_file.h"
#include "remap/formats/propeller/clusters.h"
#include "remap/formats/sample/binary_format.h"
#include "remap/formats/sample/gcc_format.h"
#include "remap/formats/sample/sample_profile.h"
#include "remap/formats/sample/text_format.h"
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

namespace {

struct Format {
  bool (*recognises)(const Input&);
  absl::StatusOr<std::unique_ptr<Profile>> (*open)(const Input&);
};

template <bool (*kRecognises)(std::string_view)>
bool ByBytes(const Input& input) {
  return kRecognises(input.bytes());
}

// The start is enough, and a long list of names is spared a pass.
template <bool (*kRecognises)(std::string_view)>
bool ByText(const Input& input) {
  constexpr size_t kEnough = size_t{1} << 16;
  const absl::StatusOr<Input> text =
      Input::FromBytes(input.bytes().substr(0, kEnough), input.name()).AsText();
  return text.ok() && kRecognises(text->bytes());
}

// The first that recognises a file opens it.
constexpr std::array kFormats = {
    Format{IsGcda, GcdaProfile::Open},
    Format{IsInstrProfile, OpenInstrAddend},
    Format{ByBytes<IsBinarySamples>, SampleProfile::Open},
    Format{ByBytes<IsGccSamples>, SampleProfile::Open},
    Format{ByText<IsPropellerClusters>, OpenPropellerClusters},
    Format{ByText<IsBoltYaml>, OpenBoltYaml},
    Format{ByText<IsBoltData>, OpenBoltData},
    Format{ByText<IsBoltSymbols>, OpenOrderFile},
    Format{ByText<IsTextSamples>, SampleProfile::Open},
};

const Format* Recognise(const Input& input) {
  for (const Format& format : kFormats) {
    if (format.recognises(input)) return &format;
  }
  return nullptr;
}

// What is left for text that no format recognises.
absl::StatusOr<std::unique_ptr<Profile>> OpenAsOrderFile(const Input& input) {
  ASSIGN_OR_RETURN(const Input text, input.AsText());
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> order, OpenOrderFile(text));
  SymbolCheck check(text);
  order->ForEachUse([&](const NameUse& use) { check.Add(use.name); });
  RETURN_IF_ERROR(check.Verdict());
  return order;
}

}  // namespace

bool IsProfile(const Input& input) { return Recognise(input) != nullptr; }

absl::StatusOr<std::unique_ptr<Profile>> OpenProfile(const Input& input) {
  ASSIGN_OR_RETURN(std::unique_ptr<Profile> profile, OpenAddend(input));
  RETURN_IF_ERROR(profile->FinishOpening());
  return profile;
}

absl::StatusOr<std::unique_ptr<Profile>> OpenAddend(const Input& input) {
  if (input.bytes().empty() && !input.is_folder()) return EmptyProfileError(input);
  if (const Format* format = Recognise(input)) return format->open(input);
  if (input.bytes().find('\0') != std::string_view::npos && !input.AsText().ok()) {
    return FileError(input.name(), "not a profile in any format that cxxremap reads");
  }
  return OpenAsOrderFile(input);
}

}  // namespace cxxremap
