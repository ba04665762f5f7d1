// Carries a sample profile across edits. docs/sample-profiles.md has the method, and mover.cc its
// steps in order.

#ifndef REMAP_ESTIMATE_SAMPLES_MOVER_H_
#define REMAP_ESTIMATE_SAMPLES_MOVER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "cxxremap/rules.h"
#include "remap/change/change.h"
#include "remap/estimate/estimate.h"
#include "remap/estimate/samples/counterparts.h"
#include "remap/estimate/samples/definitions.h"
#include "remap/estimate/samples/new_code.h"
#include "remap/estimate/trust.h"
#include "remap/formats/profile.h"
#include "remap/formats/sample/samples.h"
#include "remap/names/name_map.h"
#include "remap/resolve/outline_verdicts.h"

namespace cxxremap::estimate {

// The work of a function of the new build, with all that is inlined into it.
struct RecordWork {
  const Definition* old_one = nullptr;  // Null if it has no old samples.
  bool has_guessed_record = false;
  Work work;
};

// The key is null for all that the new outline lacks.
using WorkByFunction = std::map<const Definition*, RecordWork>;

// It points into the profile, the renaming and the new outline.
struct MovedSamples {
  // In place of the profile's, and with new names. Empty for pseudo-probes, which need only those.
  std::optional<std::map<Context, FunctionSamples>> functions;

  std::vector<Carried> carried;  // By use, in the order of Profile::ForEachUse().
  WorkByFunction work;
  NameMap<double> new_calls;  // As in Estimates.
};

// Either outline may be of only one module, and a profile only an excerpt. What the outlines do not
// cover stays as it is. Several threads may use one mover.
class SampleMover {
 public:
  // `matches` has each of the profiles' names, with the new name that the rules alone give it, or
  // an empty one. `convention` is that of the new names. The outlines and the names must outlive
  // this.
  SampleMover(const outline::Outline& old_outline, const outline::Outline& new_outline,
              const Rules& rules, const NameMap<std::string_view>& matches, Convention convention,
              Discriminators discriminators);

  // Where the outlines pair functions otherwise than the rules do.
  const OutlineVerdicts& verdicts() const { return verdicts_; }

  // Which build a profile was sampled from, judging by the lines that it has samples on.
  enum class Origin : uint8_t { kOldBuild, kNewBuild, kNeither };
  Origin OriginOf(const Samples& samples) const;

  // What the new outline is of. A function that one module has lost may be in another.
  enum class Scope : uint8_t { kBuild, kModule };

  // `renaming` must have followed verdicts(). It takes about linear time.
  MovedSamples Move(const Samples& samples, const Renaming& renaming, Scope scope) const;

  // For a profile of the new build, in which nothing moves.
  WorkByFunction WorkOf(const Samples& samples) const;

  // Sets the trust and the treatments.
  void Describe(const WorkByFunction& work, Estimates& estimates) const;

 private:
  class Run;

  std::vector<std::pair<Id, Id>> SymbolsOf(const NameMap<std::string_view>& matches) const;
  double WorkWithCallees(const SampleName& name, const FunctionSamples& function,
                         bool probes) const;
  void ListPartners(const NameMap<std::string_view>& matches);

  const Convention convention_;
  const Discriminators discriminators_;
  const change::Change change_;
  const Definitions olds_;
  const Definitions news_;
  const Counterparts counterparts_;
  OutlineVerdicts verdicts_;
};

// What outlines can say of the discriminators of such a profile.
Discriminators DiscriminatorsOf(const Samples& samples, const outline::Outline& old_outline,
                                const outline::Outline& new_outline);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAMPLES_MOVER_H_
