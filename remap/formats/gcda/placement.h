// Takes each record of a profile to the object of the new build that will look for it.
//
// A record stays in its object's file unless the new build requires otherwise. It gets new numbers
// if its function was renamed or has moved, and is left out only if g++ would mistake it for that
// of a function which it does not fit.

#ifndef REMAP_FORMATS_GCDA_PLACEMENT_H_
#define REMAP_FORMATS_GCDA_PLACEMENT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "remap/formats/gcda/counts.h"
#include "remap/formats/gcda/layout.h"
#include "remap/formats/gcda/new_objects.h"
#include "remap/formats/profile.h"

namespace cxxremap::gcov {

// A record, and the position of its object in the profile.
struct OldRecord {
  size_t object;
  const Record* record;
};

// The record that each ident among a profile's call targets stands for, if it is one function's.
class CallTargets {
 public:
  explicit CallTargets(const std::vector<Counts>& profile);
  const OldRecord* Find(uint64_t ident) const;

 private:
  absl::flat_hash_map<uint64_t, OldRecord> targets_;
};

// A .gcda file that is being put together.
class NewCounts {
 public:
  // Both return false if the sum lacks some of the counts.
  bool Add(Record record);
  bool AddRuns(const NewCounts& other);

  bool Has(uint32_t ident) const { return records_.count(ident) != 0; }

  // The records that the notes list come first, in the order in which the program writes them.
  Counts Finish(const Notes* notes) const;

  Header header;
  uint32_t runs = 0;
  uint32_t sum_max = 0;

 private:
  std::map<uint32_t, Record> records_;  // By ident.
};

struct Placement {
  // By position in NewObjects. One that took no part in the profiled program is left out.
  std::map<size_t, NewCounts> objects;

  // These have an entry for each old object.
  Successors successors;
  std::vector<bool> loses_counts;  // Never one without a successor, whose file stays as it is.

  // For each record, and then each of its call targets.
  std::vector<Placed> uses;

  // Some record may not fit in a way that only the compiler can see.
  bool has_unchecked_records = false;
};

Placement Place(const std::vector<Counts>& profile, const Renaming& renaming,
                const NewObjects& build);

}  // namespace cxxremap::gcov

#endif  // REMAP_FORMATS_GCDA_PLACEMENT_H_
