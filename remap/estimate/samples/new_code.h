// Counts for code that no old sample was moved to, and how much of a profile rests on those.
//
// clang works out missing counts by itself, but sends as little flow as it can through what has
// none. A new loop or function under hot code would then be compiled as cold.

#ifndef REMAP_ESTIMATE_SAMPLES_NEW_CODE_H_
#define REMAP_ESTIMATE_SAMPLES_NEW_CODE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "remap/estimate/evidence/measure.h"
#include "remap/estimate/graph/graph.h"
#include "remap/estimate/samples/instances.h"
#include "remap/estimate/solve/chain.h"
#include "remap/estimate/trust.h"

namespace cxxremap::estimate {

// How often something runs, and whether that rests on a guess.
struct Count {
  double value = 0;
  bool is_guess = false;
};

// The instructions that a function's own lines stand for. Its definition may be null.
double WorkIn(const FunctionSamples& samples, const Definition* definition,
              Discriminators discriminators);

class NewCode {
 public:
  // The definitions must outlive this.
  NewCode(const Definitions& news, Discriminators discriminators,
          const SampleThresholds& thresholds);

  // Gives a count of at most `most` to each new block of a tree, and returns the tree's work.
  // `calls` serves only a tree that has no samples of its own.
  Work Fill(NewInstance& tree, double most, std::optional<Count> calls = std::nullopt);

  // The new calls that Fill() has met since the last call of this, and that have no samples.
  std::map<const Definition*, Count> TakeNewCalls() { return std::exchange(new_calls_, {}); }

  // All such calls to functions that the outline only declares, by symbol.
  const std::map<Id, double>& calls_elsewhere() const { return calls_elsewhere_; }

 private:
  // A function's graph, and what it suggests.
  struct Shape {
    Shape(const Definition& definition, const change::Build& build,
          const std::vector<double>& allocations);

    const Graph graph;
    const Loops loops;
    const std::vector<double> edges;  // The probability of each.
    std::optional<Chain> chain;

    // By block.
    std::vector<uint32_t> dominators_outside_loops;  // The block itself, if it is in none.
    std::vector<bool> heads_innermost_loop;
  };
  using Counts = std::vector<std::optional<Count>>;

  // By block.
  struct Guesses {
    std::vector<double> likely;
    std::vector<double> raised;  // So that no new branch is cold, and no new loop is short.
  };

  void FillInstance(NewInstance& instance, std::optional<Count> calls);
  Counts KnownCounts(const NewInstance& instance) const;
  Counts CountBlocks(NewInstance& instance, std::optional<Count> calls);
  Guesses GuessBlocks(Shape& shape, const std::vector<bool>& is_new, const Counts& known) const;
  static bool Follows(const Shape& shape, uint32_t block, const Guesses& guesses,
                      const Counts& known, const Counts& counts);
  static std::vector<bool> NeededCounts(const Shape& shape, const std::vector<bool>& is_new,
                                        const Counts& known);
  void NoteCall(const Definition& caller, const Code& call, Count count);
  std::optional<uint32_t> BlockAt(const Definition& definition, Location place) const;

  const Definitions& news_;
  const Discriminators discriminators_;
  const Thresholds thresholds_;
  const std::vector<double> allocations_;
  absl::node_hash_map<const Definition*, Shape> shapes_;
  std::map<const Definition*, Count> new_calls_;
  std::map<Id, double> calls_elsewhere_;

  // Of the tree that is being filled.
  double most_ = 0;
  Work work_;
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAMPLES_NEW_CODE_H_
