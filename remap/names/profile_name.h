#ifndef REMAP_NAMES_PROFILE_NAME_H_
#define REMAP_NAMES_PROFILE_NAME_H_

#include <string>
#include <string_view>
#include <vector>

#include "remap/names/convention.h"

namespace cxxremap {

// A name as profiles and symbol tables spell it, "[file;]symbol[suffixes]", in its parts.
struct ProfileName {
  static ProfileName Split(std::string_view name);

  // A quick test that the name has no file, underscore or suffix. If it says no, ask Split().
  static bool IsBare(std::string_view name);

  // Front-end profiles keep only the last component of the file's path.
  bool HasBaseNameOnly() const;

  // A semicolon follows the file in an IR profile of LLVM 18 or later. A colon does in an earlier
  // one, and in every other format.
  bool HasFile() const { return separator != '\0'; }
  bool HasColon() const { return separator == ':'; }

  // Sets the file, with the separator that a current profile of this convention has after it.
  void SetFile(std::string_view path, Convention convention) {
    file = path;
    separator = convention == Convention::kIr ? ';' : ':';
  }
  void DropFile() {
    file = {};
    separator = '\0';
  }

  // These change the other separator into this one, and return whether the name had the other.
  bool UseColon() { return ReplaceSeparator(';', ':'); }
  bool UseSemicolon() { return ReplaceSeparator(':', ';'); }

  std::string Join() const;

  // Whether this is a FileInitializerName(), whose dots start no suffix.
  bool IsFileInitializer() const;

  std::string_view file;
  char separator = '\0';    // ';', ':', or none if there is no file.
  bool underscore = false;  // Mach-O's, in front of a mangled symbol.
  std::string_view symbol;
  std::string_view suffixes;  // From the first dot on.

 private:
  bool ReplaceSeparator(char from, char to) {
    if (separator != from) return false;
    separator = to;
    return true;
  }
};

// A name of an IR profile as clang 18 and later spell it. Earlier ones put ':' after the file.
std::string WithSemicolon(std::string_view name);

// All after "FILE;", or the whole name. Unlike Split(), this is right for text that is no symbol,
// such as the plain name in "a.cc;Mix<geo::Point>".
inline std::string_view AfterFile(std::string_view name) {
  return name.substr(name.rfind(';') + 1);
}

// What the suffixes of a name say.
struct Suffixes {
  static Suffixes Parse(std::string_view suffixes);

  std::string identity;   // Those that make it another function, such as ".cold".
  std::string_view uniq;  // N of ".__uniq.N": the MD5 of the source path, in decimal.
  // A whole suffix with a hash that changes from build to build: ThinLTO's ".llvm.N", the one of
  // -fwhole-program-vtables, or that of -do-comdat-renaming.
  std::string_view module_hash;
  bool lto_priv = false;  // ".lto_priv.N", whose number changes with the order of linking.
  bool cfi = false;       // ".cfi": the body, where the bare name is a jump-table entry.
};

// The suffixes with the number of `marker` (such as ".__uniq.") replaced. An empty number removes
// the suffix, and one that was absent stays so.
std::string WithNumber(std::string_view suffixes, std::string_view marker, std::string_view number);

std::string WithoutModuleHash(std::string_view suffixes);

inline constexpr std::string_view kUniqMarker = ".__uniq.";
inline constexpr std::string_view kLlvmMarker = ".llvm.";
inline constexpr std::string_view kLtoPrivMarker = ".lto_priv.";

// The N that clang puts in ".__uniq.N" for a source file.
std::string UniqNumber(std::string_view path);

// Clang names the function that constructs a file's globals after the file: "_GLOBAL__sub_I_a.cc".
inline constexpr std::string_view kFileInitializer = "_GLOBAL__sub_I_";
std::string FileInitializerName(std::string_view path);

// Whether these are symbols as a Mach-O linker spells them, each with an underscore in front.
// Without C++ or `main` among them, that is only a guess.
bool HaveMachOUnderscores(const std::vector<std::string_view>& names, bool may_guess);

// The last component of a path, with either kind of slash.
std::string_view BaseName(std::string_view path);

}  // namespace cxxremap

#endif  // REMAP_NAMES_PROFILE_NAME_H_
