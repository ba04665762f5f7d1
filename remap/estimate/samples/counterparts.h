// Which function of the new build each old one became, and where each of its instructions went.

#ifndef REMAP_ESTIMATE_SAMPLES_COUNTERPARTS_H_
#define REMAP_ESTIMATE_SAMPLES_COUNTERPARTS_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "remap/change/change.h"
#include "remap/estimate/samples/definitions.h"

namespace cxxremap::estimate {

// What one old definition and one new one have in common.
struct Alignment {
  bool is_identity = false;  // Every sample stays where it is, but for those of line 0.

  std::vector<uint32_t> new_code;            // By old code. kNoCode for what has no match.
  std::multimap<Location, Location> places;  // Old to new. Each new one occurs only once.
  std::map<uint32_t, uint32_t> lines;        // Old offset to new offset.
};

class Counterparts {
 public:
  // `matches` has the old and new symbols that the resolver matched. A new one is 0 if it is
  // outside the outline. The other arguments must outlive this.
  Counterparts(const change::Change& change, const Definitions& olds, const Definitions& news,
               absl::Span<const std::pair<Id, Id>> matches);

  const Definitions& olds() const { return olds_; }
  const Definitions& news() const { return news_; }

  // The new symbol of an old one, or 0.
  Id PartnerOf(Id old_symbol) const;

  // Whether the new function can stand for the old one at some call. Besides its partner, that may
  // be another instance of the same template, or a copy under another name.
  bool AreAlike(const Definition& old_one, const Definition& new_one) const;

  enum class Extent : uint8_t {
    kWhole,  // They are one function.
    kPart,   // Some lines may have moved from the one to the other.
  };
  Alignment Align(const Definition& old_one, const Definition& new_one, Extent extent) const;

 private:
  class Aligner;

  bool AreForeign(const Definition& old_one, const Definition& new_one) const;
  void PairCallees();

  const change::Change& change_;
  const Definitions& olds_;
  const Definitions& news_;
  pairing::Pairing symbols_;
  size_t followed_ = 0;  // How many of the pairs PairCallees() has seen.
};

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SAMPLES_COUNTERPARTS_H_
