// A sample profile as trees, before and after its samples are moved. An instance is the samples of
// one function in one place: as a record of its own, or under one chain of calls.

#ifndef REMAP_ESTIMATE_SAMPLES_INSTANCES_H_
#define REMAP_ESTIMATE_SAMPLES_INSTANCES_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "remap/estimate/samples/definitions.h"
#include "remap/formats/sample/samples.h"

namespace cxxremap::estimate {

// How a profile ties an instance to its caller.
enum class Link : uint8_t {
  kInlined,  // It is nested in the caller's record.
  kContext,  // It has a record whose context names the caller.
  kCalled,   // The caller lists it as a call target, and its samples are in its own record.
};

// A count times a factor, rounded and saturating. A factor of 1 changes nothing.
uint64_t Scaled(uint64_t count, double factor);

// How often a function was entered, as LLVM's getHeadSamplesEstimate() has it.
uint64_t EntryOf(const FunctionSamples& record);

struct NewInstance;

struct OldInstance {
  struct Line {
    Location place;
    std::optional<uint64_t> count;
    const NamedCounts* vtables = nullptr;
    bool is_placed = false;
  };

  // The part of `own` that falls to this much of the lines' counts.
  uint64_t ShareOf(double count) const;

  SampleName name;
  const Definition* definition = nullptr;   // Null if the old outline lacks it.
  const FunctionSamples* record = nullptr;  // Null for a call target, or a gap in a context.
  const uint64_t* weight = nullptr;         // The number in the profile that it was read from.
  const Definition* caller = nullptr;
  Link link = Link::kInlined;
  Location place;       // In its caller.
  int copies_deep = 0;  // How many copies of Expand() it lies in.

  uint64_t entry = 0;  // How often it was entered.
  uint64_t own = 0;    // Its total, without what is inlined.
  uint64_t total = 0;
  double sum_of_lines = 0;
  std::vector<Line> lines;
  std::vector<OldInstance*> callees;

  NewInstance* home = nullptr;  // Where it went as a whole.
  bool is_placed = false;       // It has a home, or went on as a call target.
  bool is_copied = false;       // As it was, since an outline lacks its function.
  bool has_moved = false;       // Some of its samples are at another place now.
  uint64_t given_away = 0;      // The part of `own` whose lines went elsewhere.
};

// Owns the instances of one profile.
class OldInstances {
 public:
  // The arguments must outlive this.
  OldInstances(const Samples& samples, const Definitions& definitions,
               Discriminators discriminators);

  // One for each record. A record that static functions of several files share has one for each.
  const std::vector<OldInstance*>& roots() const { return roots_; }

  // The first originals() are those of the profile, and the rest are the copies of Expand().
  const std::deque<OldInstance>& all() const { return all_; }
  size_t originals() const { return originals_; }

  bool has_contexts() const { return samples_.traits.contexts; }

  // Gives a call target a copy of the callee's record, scaled to these calls. Returns false if it
  // has no record, or if that would copy too much, as a recursive function would without end.
  bool Expand(OldInstance& target);

 private:
  OldInstance& Add(const SampleName& name, Link link, Location place);
  void Read(const FunctionSamples& record, double scale, OldInstance& instance);
  void FindDefinitions(OldInstance& instance, const Definition* caller);
  void SplitAmongNamesakes(OldInstance& root);
  bool Has(const Definition& definition, Location place) const;

  const Samples& samples_;
  const Definitions& definitions_;
  const Discriminators discriminators_;
  std::deque<OldInstance> all_;
  std::vector<OldInstance*> roots_;
  size_t originals_ = 0;
};

struct NewInstance {
  // What is known of one instruction of the definition.
  enum class State : uint8_t {
    kNew,
    kOtherCallee,  // The old build had this call, but to another function.
    kOld,
  };

  NewInstance& CalleeAt(Location place, const SampleName& name, const Definition* function);

  const Definition* definition = nullptr;  // Null if the new outline lacks it.
  std::vector<State> states;               // By code.
  FunctionSamples own;                     // Without what is inlined, also in its total.
  std::map<std::pair<Location, SampleName>, NewInstance> callees;
  Link link = Link::kInlined;
  std::optional<uint64_t> entry;

  // A profiler may give a record a smaller total than what is inlined into it has, by this much.
  uint64_t shortfall = 0;

  bool has_record = false;    // Some old instance's samples went here, or a guess did.
  bool has_moved = false;     // They are not all at their old places.
  bool has_new_code = false;  // Here or in a callee.
};

// Makes the count at a place at least this high.
void RaiseCount(NewInstance& instance, Location place, uint64_t count);

// Adds the records of a tree to a profile's.
void AddRecords(const SampleName& name, NewInstance root,
                std::map<Context, FunctionSamples>& records);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAMPLES_INSTANCES_H_
