// Finds out which function each record of a .gcda file belongs to.

#ifndef REMAP_FORMATS_GCDA_NAMING_H_
#define REMAP_FORMATS_GCDA_NAMING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/notes.h"

namespace cxxremap::gcov {

// Both name the records whose three numbers are those of a function in the notes. The new build's
// do so for what has not changed, but cannot tell which arcs the old compiler counted.
void NameFromOldNotes(const std::vector<Notes>& notes, std::vector<Counts>& profile);
void NameFromNewNotes(const std::vector<const Notes*>& notes, std::vector<Counts>& profile);

// What "[file;]symbol" may have been called when the profile was made, itself included.
using OldSpellings = absl::FunctionRef<std::vector<std::string>(std::string_view)>;

// Names the other records by trial. A record's numbers are checksums of its function's symbol and
// place, so they confirm a right guess. The best confirmed wins, and a tie leaves no name.
class NameGuesser {
 public:
  explicit NameGuesser(std::vector<Counts>& profile);

  bool has_work() const { return !by_ident_.empty(); }

  // Tries a name of the old build, of which nothing else is known.
  void TryOldName(std::string_view name);

  // Tries what each function of the new build may have been.
  void TryNewBuild(const std::vector<const Notes*>& objects, OldSpellings spellings);

 private:
  struct Unnamed {
    Record* record;
    size_t object;
    int confirmations = 0;
  };
  struct Guess {
    enum Kind : uint8_t { kPublic, kLocal, kLocalInHeader };

    Kind kind;
    std::string_view source;  // May be empty if it is public.
    std::string_view symbol;
    uint32_t ident;  // Zero if it is unknown.
    std::optional<uint32_t> lineno_checksum;
    std::optional<uint32_t> cfg_checksum;
    bool is_in_source = false;  // If so, a right guess shows the source of its whole object.
  };
  using Positions = absl::flat_hash_map<uint32_t, std::vector<size_t>>;

  void TryFunction(const Notes& notes, const NotedFunction& function,
                   const std::vector<std::string>& objects, OldSpellings spellings);
  std::vector<std::string> ObjectSpellings(const Notes& notes) const;
  void Offer(const Guess& guess);

  std::vector<Unnamed> unnamed_;
  Positions by_ident_;
  Positions by_lineno_checksum_;
  std::vector<std::string> sources_;  // Of each old object, once a checksum has shown it.
  absl::flat_hash_map<std::string, std::vector<const ObjectPath*>> objects_by_base_name_;
};

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_NAMING_H_
