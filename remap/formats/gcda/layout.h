// What each new object's .gcda file must be called, so that g++ finds it.
//
// coverage_init() in gcc/coverage.cc derives the name from the compiler's flags. For a compiler
// that runs in /b/lib:
//
//   Flags                                               File
//   -o obj/a.o -fprofile-use                            /b/lib/obj/a.gcda, beside the notes
//   -o ../a.o  -fprofile-use=P                          P/#b#lib#^#a.gcda
//   -o ./a.o   -fprofile-use=P -fprofile-prefix-path=/b P/lib#.#a.gcda
//   -o /b/a.o  -fprofile-use=P                          P/b/a.gcda
//
// No file records those flags, but the names in the input show them. So an object that is where it
// was keeps the name that its file had, and any other gets a name of the same form.

#ifndef REMAP_FORMATS_GCDA_LAYOUT_H_
#define REMAP_FORMATS_GCDA_LAYOUT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/notes.h"

namespace cxxremap::gcov {

// For each old object, the position of the new one that it has become.
using Successors = std::vector<std::optional<size_t>>;

// The name of each of `objects` below the output folder, without the extension.
std::vector<std::string> FileNames(const std::vector<Counts>& profile, const Successors& successors,
                                   const std::vector<const Notes*>& objects);

// GCC makes one file name of a whole path: "/b/../a" is "#b#^#a".
std::string Flattened(std::string_view path);
std::string Unflattened(std::string_view name);
inline bool IsFlattened(std::string_view name) { return name.find('#') != name.npos; }

// Each way in which a command line may have named this absolute path: for "/b/a", itself, "b/a",
// "./b/a", "../b/a", "a", and so on.
std::vector<std::string> SpellingsOf(const std::string& path);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_LAYOUT_H_
