#ifndef REMAP_NAMES_PROFILE_NAME_H_
#define REMAP_NAMES_PROFILE_NAME_H_

#include <string>
#include <string_view>
#include <vector>

namespace cxxremap {

// A name as profiles and symbol tables spell it, "[file;]symbol[suffixes]", in its parts.
struct ProfileName {
  static ProfileName Split(std::string_view name);

  // A quick test that it is all symbol, which may err towards no.
  static bool IsBare(std::string_view name);

  // Front-end profiles keep only the last component of the file's path.
  bool HasBaseNameOnly() const;

  bool HasColon() const { return separator == ':'; }

  std::string Join() const;

  // Whether this is a FileInitializerName(), whose dots start no suffix.
  bool IsFileInitializer() const;

  std::string_view file;
  char separator = '\0';    // ';', ':', or none if there is no file.
  bool underscore = false;  // Mach-O's, in front of a mangled symbol.
  std::string_view symbol;
  std::string_view suffixes;  // From the first dot on.
};

// A name of an IR profile as clang 18 and later spell it. Earlier ones put ':' after the file.
std::string WithSemicolon(std::string_view name);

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
