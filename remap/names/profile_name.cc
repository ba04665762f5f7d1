#include "remap/names/profile_name.h"

#include <algorithm>
#include <array>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MD5.h"

namespace cxxremap {
namespace {

constexpr size_t kNone = std::string_view::npos;

size_t FindSeparator(llvm::StringRef name) {
  if (name.find_first_of(";:") == kNone) return kNone;
  // An Objective-C selector, as in "-[Class set:to:].cold", holds colons of its own.
  if (name.contains(']') && name.substr(name.find_last_of(";:")).contains(']')) {
    name = name.take_front(std::min(name.find("-["), name.find("+[")));
  }
  if (name.contains(';')) return name.rfind(';');
  const size_t colon = name.rfind(':');
  return colon != kNone && colon > 0 && name[colon - 1] != ':' ? colon : kNone;
}

size_t FindSuffixes(llvm::StringRef name) {
  // GCC calls an unnamed class "._anon_3" or "._3", and a coroutine's frame "SYMBOL.Frame", in
  // the middle of a mangled name.
  const auto is_unnamed_class = [](llvm::StringRef rest) {
    if (rest.starts_with(".Frame") || rest.starts_with(".frame")) return true;
    return rest.consume_front("._") && !rest.empty() &&
           (rest.starts_with("anon_") || llvm::isDigit(rest[0]));
  };
  size_t dot = name.find('.', 1);
  while (dot != kNone && is_unnamed_class(name.substr(dot))) dot = name.find('.', dot + 1);
  return dot;
}

// Removes "MARKER" and its digits from the front, if they are a whole suffix.
bool ConsumeNumbered(llvm::StringRef& suffixes, std::string_view marker, std::string_view& number) {
  llvm::StringRef rest = suffixes;
  if (!rest.consume_front(marker)) return false;
  const llvm::StringRef digits = rest.take_until([](char c) { return c == '.'; });
  if (digits.empty() || !llvm::all_of(digits, llvm::isHexDigit)) return false;
  number = digits;
  suffixes = rest.drop_front(digits.size());
  return true;
}

bool ConsumeModuleHash(llvm::StringRef& suffixes) {
  constexpr size_t kShortestHash = 12;  // LLVM tells functions of one name apart by small numbers.
  std::string_view number;
  if (ConsumeNumbered(suffixes, kLlvmMarker, number)) return true;
  return suffixes.substr(1).split('.').first.size() >= kShortestHash &&
         ConsumeNumbered(suffixes, ".", number);
}

}  // namespace

// A block at a time, which compilers turn into a few vector instructions.
bool ProfileName::IsBare(std::string_view name) {
  constexpr size_t kBlock = 16;
  const auto is_mark = [](char c) {
    return static_cast<char>((c == '.') | (c == ':') | (c == ';'));
  };
  if (llvm::StringRef(name).starts_with("__Z")) return false;
  if (name.size() < kBlock) return llvm::none_of(name, is_mark);
  std::array<char, kBlock> marks = {};
  for (size_t end = kBlock; end < name.size() + kBlock; end += kBlock) {
    const char* block = &name[std::min(end, name.size()) - kBlock];
    for (size_t i = 0; i < kBlock; ++i) marks[i] = static_cast<char>(marks[i] | is_mark(block[i]));
  }
  return marks == std::array<char, kBlock>{};
}

ProfileName ProfileName::Split(std::string_view name) {
  if (IsBare(name)) return {{}, '\0', false, name, name.substr(name.size())};
  ProfileName parts;
  if (const size_t separator = FindSeparator(name); separator != kNone) {
    parts.file = name.substr(0, separator);
    parts.separator = name[separator];
    name.remove_prefix(separator + 1);
  }
  parts.underscore = llvm::StringRef(name).starts_with("__Z");
  if (parts.underscore) name.remove_prefix(1);
  parts.symbol = name;
  parts.symbol =
      name.substr(0, parts.IsFileInitializer() ? name.find(kLlvmMarker) : FindSuffixes(name));
  parts.suffixes = name.substr(parts.symbol.size());
  return parts;
}

bool ProfileName::HasBaseNameOnly() const { return separator == ':' && BaseName(file) == file; }

bool ProfileName::IsFileInitializer() const {
  return llvm::StringRef(symbol).starts_with(kFileInitializer);
}

std::string ProfileName::Join() const {
  std::string name;
  name.reserve(file.size() + symbol.size() + suffixes.size() + 2);
  if (separator != '\0') name.append(file).push_back(separator);
  if (underscore) name.push_back('_');
  name.append(symbol).append(suffixes);
  return name;
}

std::string WithSemicolon(std::string_view name) {
  ProfileName parts = ProfileName::Split(name);
  parts.UseSemicolon();
  return parts.Join();
}

Suffixes Suffixes::Parse(std::string_view suffixes) {
  Suffixes parsed;
  for (llvm::StringRef rest = suffixes; !rest.empty();) {
    if (ConsumeNumbered(rest, kUniqMarker, parsed.uniq)) continue;
    if (const llvm::StringRef start = rest; ConsumeModuleHash(rest)) {
      parsed.module_hash = start.drop_back(rest.size());
      continue;
    }
    if (std::string_view order; ConsumeNumbered(rest, kLtoPrivMarker, order)) {
      parsed.lto_priv = true;
      continue;
    }
    const llvm::StringRef suffix = rest.take_front(rest.find('.', 1));
    rest = rest.drop_front(suffix.size());
    if (suffix == ".cfi") {
      parsed.cfi = true;
    } else {
      parsed.identity += suffix;
    }
  }
  return parsed;
}

std::string WithNumber(std::string_view suffixes, std::string_view marker,
                       std::string_view number) {
  std::string result(suffixes);
  const size_t start = suffixes.find(marker);
  if (start == kNone) return result;
  const size_t end = std::min(suffixes.find('.', start + marker.size()), suffixes.size());
  const size_t from = number.empty() ? start : start + marker.size();
  result.replace(from, end - from, number);
  return result;
}

std::string WithoutModuleHash(std::string_view suffixes) {
  std::string result(suffixes);
  const std::string_view hash = Suffixes::Parse(suffixes).module_hash;
  return hash.empty() ? result : result.erase(hash.data() - suffixes.data(), hash.size());
}

bool HaveMachOUnderscores(const std::vector<std::string_view>& names, bool may_guess) {
  const auto is_sure = [](llvm::StringRef name) {
    return name.starts_with("__Z") || name == "_main";
  };
  const auto could_be = [](llvm::StringRef name) {
    const bool is_of_elf = name.starts_with("_Z") || name == "_start" || name == "_init";
    return (name.starts_with("_") && !is_of_elf) || name.ends_with("]");
  };
  if (llvm::any_of(names, is_sure)) {
    return llvm::none_of(names, [](llvm::StringRef name) { return name.starts_with("_Z"); });
  }
  return may_guess && !names.empty() && llvm::all_of(names, could_be);
}

std::string UniqNumber(std::string_view path) {
  const llvm::MD5::MD5Result hash = llvm::MD5::hash(llvm::arrayRefFromStringRef(path));
  return llvm::toString(llvm::APInt(128, hash.digest(), 16), 10, /*Signed=*/false);
}

std::string FileInitializerName(std::string_view path) {
  std::string name(kFileInitializer);
  for (const char c : BaseName(path)) name += llvm::isAlnum(c) || c == '.' ? c : '_';
  return name;
}

std::string_view BaseName(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace cxxremap
