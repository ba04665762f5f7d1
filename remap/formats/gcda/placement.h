// Takes each record of a profile to the object of the new build that will look for it.

#ifndef REMAP_FORMATS_GCDA_PLACEMENT_H_
#define REMAP_FORMATS_GCDA_PLACEMENT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/profile.h"

namespace cxxremap::gcov {

// The record that each ident among a profile's call targets stands for, if it is one function's.
class CallTargets {
 public:
  struct Target {
    size_t object;
    const Record* record;
  };

  explicit CallTargets(const std::vector<Counts>& profile);
  const Target* Find(uint64_t ident) const;

 private:
  absl::flat_hash_map<uint64_t, Target> targets_;
};

// The counts of one new object.
struct PlacedObject {
  llvm::endianness order = llvm::endianness::little;  // The target's. Notes have the host's.
  uint32_t runs = 0;
  uint32_t sum_max = 0;
  std::map<const NotedFunction*, CountersByKind> functions;  // So in the order of the notes.
};

struct Placement {
  // Adds that of other runs.
  void Add(const Placement& other);

  // By position in NewObjects. One that took no part in the profiled program is left out.
  std::map<size_t, PlacedObject> objects;
  std::vector<std::string> superseded;  // The first profile's objects that have a successor.
};

// Leaves out the records that fit no function, since GCC would stop at some of them.
Placement Place(const std::vector<Counts>& profile, const Renaming& renaming,
                const NewObjects& build);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_PLACEMENT_H_
