#include "remap/names/index/lookup_name.h"

#include <string_view>

#include "remap/names/rewrite/remangler.h"

namespace cxxremap {
namespace {

std::string FileOf(const ProfileName& old_name, const ProfileName& new_name,
                   const PathMover& paths) {
  const bool new_has_file = new_name.separator != '\0';
  if (old_name.HasBaseNameOnly()) {
    return new_has_file ? std::string(BaseName(new_name.file)) : paths.FileName(old_name.file).text;
  }
  std::string moved = paths.Path(old_name.file).text;
  if (!new_has_file || new_name.HasBaseNameOnly()) return moved;
  // Debug information drops a leading "./" that the profile's name keeps.
  const bool dot_dropped = moved == std::string("./").append(new_name.file);
  return dot_dropped ? moved : std::string(new_name.file);
}

// The new suffixes, less those that only a link adds, unless the old name was from a link too.
std::string SuffixesOf(const ProfileName& old_name, const ProfileName& new_name) {
  const Suffixes old_suffixes = Suffixes::Parse(old_name.suffixes);
  std::string suffixes(new_name.suffixes);
  if (old_suffixes.llvm.empty()) suffixes = WithNumber(suffixes, kLlvmMarker, "");
  if (!old_suffixes.lto_priv) suffixes = WithNumber(suffixes, kLtoPrivMarker, "");
  if (!old_suffixes.cfi && Suffixes::Parse(suffixes).cfi) {
    constexpr std::string_view kCfi = ".cfi";
    suffixes.erase(suffixes.rfind(kCfi), kCfi.size());
  }
  return suffixes;
}

}  // namespace

std::string LookupName(const ProfileName& old_name, const ProfileName& new_name,
                       const PathMover& paths) {
  // The other way round: the compiler will now look for it under its file.
  const bool became_local = old_name.separator == '\0' && new_name.suffixes.empty() &&
                            BecameExternal(new_name.symbol, old_name.symbol);
  if (became_local)
    return ProfileName{new_name.file, new_name.separator, false, new_name.symbol, ""}.Join();

  const bool has_file =
      old_name.separator != '\0' &&
      (new_name.separator != '\0' || !BecameExternal(old_name.symbol, new_name.symbol));
  const std::string file = has_file ? FileOf(old_name, new_name, paths) : "";
  const std::string suffixes = SuffixesOf(old_name, new_name);
  const bool underscore = old_name.underscore && IsMangled(new_name.symbol);
  return ProfileName{file, has_file ? old_name.separator : '\0', underscore, new_name.symbol,
                     suffixes}
      .Join();
}

}  // namespace cxxremap
