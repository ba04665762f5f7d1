#ifndef REMAP_FORMATS_GCDA_NEW_OBJECTS_H_
#define REMAP_FORMATS_GCDA_NEW_OBJECTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/notes.h"
#include "remap/formats/profile.h"
#include "remap/names/name_map.h"

namespace cxxremap::gcov {

// The objects of a new build, and which of them have each function.
class NewObjects {
 public:
  // One object's copy of a function.
  struct Copy {
    size_t object;
    const NotedFunction* function;
  };

  // The notes must outlive this.
  explicit NewObjects(std::vector<const Notes*> objects);

  const std::vector<const Notes*>& objects() const { return objects_; }
  bool HasIdent(uint32_t ident) const { return idents_.contains(ident); }

  // In the order of the objects.
  absl::Span<const Copy> CopiesOf(std::string_view name) const;
  const Copy* CopyIn(std::optional<size_t> object, std::string_view name) const;

  // What has become of each object of a profile: the new one of its name, or else the one that has
  // most of the functions that were its alone.
  std::vector<std::optional<size_t>> Successors(const std::vector<Counts>& profile,
                                                const Renaming& renaming) const;

 private:
  std::vector<const Notes*> objects_;
  NameMap<std::vector<Copy>> copies_;
  absl::flat_hash_set<uint32_t> idents_;
};

// The path that the compiler was given for the object, as far as the notes' own place shows it.
std::string GivenPath(const Notes& notes);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_NEW_OBJECTS_H_
