// Finds a place in the new build for each sample of the old one.

#ifndef REMAP_ESTIMATE_SAMPLES_PLACEMENT_H_
#define REMAP_ESTIMATE_SAMPLES_PLACEMENT_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "llvm/ADT/SmallVector.h"
#include "remap/estimate/samples/counterparts.h"
#include "remap/estimate/samples/instances.h"
#include "remap/formats/profile.h"
#include "remap/formats/sample/sample_profile.h"

namespace cxxremap::estimate {

// The names that a converted profile has for the new build's functions.
class NewNames final : public RenamingEdit {
 public:
  // `renaming` and `news` must outlive this.
  NewNames(const Samples& samples, const Renaming& renaming, const Definitions& news,
           Convention convention)
      : RenamingEdit(renaming),
        news_(news),
        convention_(convention),
        are_hashed_(samples.traits.hashed_names) {}

  SampleName Of(const SampleName& old_name) const { return Name(old_name); }
  SampleName Of(const Definition& definition) const;

 private:
  const Definitions& news_;
  const Convention convention_;
  const bool are_hashed_;
};

// Samples follow their instructions. What is then left over looks for new code nearby, since a call
// may have moved into a helper, and a helper may have dissolved into its caller.
class Placer {
 public:
  // The arguments must outlive this.
  Placer(const Counterparts& counterparts, const NewNames& names, Discriminators discriminators,
         OldInstances& instances)
      : counterparts_(counterparts),
        olds_(counterparts.olds()),
        news_(counterparts.news()),
        names_(names),
        discriminators_(discriminators),
        instances_(instances) {}

  // The function that an instance's name now stands for. Null if either outline lacks it.
  const Definition* SuccessorOf(const OldInstance& instance) const;

  // Makes the tree of the instance's successor, and marks what found a place in it.
  NewInstance Place(OldInstance& root);

  const Alignment& AlignmentOf(const Definition& old_one, const Definition& new_one,
                               Counterparts::Extent extent = Counterparts::Extent::kWhole);

 private:
  using Extent = Counterparts::Extent;

  // An instance that has no place yet, or that has lines without one.
  struct Leftover {
    OldInstance* instance;
    int callers_asked = 0;
  };
  using Leftovers = std::vector<Leftover>;
  class Search;

  void PlaceWhole(OldInstance& from, NewInstance& to, Leftovers& left);
  void Copy(OldInstance& from, NewInstance& to, Leftovers& left);
  void Transfer(OldInstance& from, NewInstance& to, Extent extent, Leftovers& left);
  bool MoveLines(OldInstance& from, NewInstance& to, const Alignment& alignment, Extent extent);
  bool MoveCallee(OldInstance& callee, OldInstance& from, NewInstance& to,
                  const Alignment& alignment, Extent extent, Leftovers& left);
  void Attach(OldInstance& callee, NewInstance& caller, Location place,
              const Definition* definition, Leftovers& left);
  void AddLine(OldInstance::Line& line, NewInstance& to, Location place) const;

  llvm::SmallVector<Location, 1> NewPlaces(Location place, const Definition& old_one,
                                           const NewInstance& to, const Alignment& alignment,
                                           Extent extent) const;
  uint32_t CallOf(const OldInstance& callee, const Definition& caller) const;
  bool IsSameCallee(const Code& old_call, const Code& new_call) const;
  Link LinkFor(const OldInstance* callee, const Definition* caller,
               const Definition* definition) const;

  const Counterparts& counterparts_;
  const Definitions& olds_;
  const Definitions& news_;
  const NewNames& names_;
  const Discriminators discriminators_;
  OldInstances& instances_;
  absl::node_hash_map<std::tuple<const Definition*, const Definition*, Extent>, Alignment>
      alignments_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAMPLES_PLACEMENT_H_
