// The objects of a new build, and which of them each object of a profile has become.

#ifndef REMAP_FORMATS_GCDA_NEW_OBJECTS_H_
#define REMAP_FORMATS_GCDA_NEW_OBJECTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/layout.h"
#include "remap/formats/gcda/notes.h"
#include "remap/formats/profile.h"
#include "remap/names/name_map.h"

namespace cxxremap::gcov {

class NewObjects {
 public:
  // One object's copy of a function. An inline function has one in each object that uses it.
  struct Copy {
    size_t object;
    const NotedFunction* function;
  };

  // The notes must outlive this.
  explicit NewObjects(std::vector<const Notes*> objects);

  const std::vector<const Notes*>& objects() const { return objects_; }
  bool HasIdent(uint32_t ident) const { return idents_.contains(ident); }

  // The copies of the function that the renaming matches a record with, in the order of objects.
  absl::Span<const Copy> MatchesOf(const Record& record, const Renaming& renaming) const;

  // Asks the renaming whether the counts of a record of `old` apply to one of those.
  bool Fits(const Counts& old, const Record& record, const Copy& copy,
            const Renaming& renaming) const;

  // An object's successor is the one with its path, unless its functions show that it has moved.
  // Several may have one successor: files that were joined, or the runs on several hosts.
  Successors SuccessorsOf(const std::vector<Counts>& profile, const Renaming& renaming) const;

 private:
  std::vector<const Notes*> objects_;
  NameMap<std::vector<Copy>> copies_;
  absl::flat_hash_set<uint32_t> idents_;
};

// Null if that object has none of the copies.
const NewObjects::Copy* CopyIn(std::optional<size_t> object,
                               absl::Span<const NewObjects::Copy> copies);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_NEW_OBJECTS_H_
