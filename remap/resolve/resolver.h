#ifndef REMAP_RESOLVE_RESOLVER_H_
#define REMAP_RESOLVE_RESOLVER_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/types/span.h"
#include "cxxremap/rewriter.h"
#include "cxxremap/rules.h"
#include "remap/names/rewrite/equivalent_spellings.h"
#include "remap/resolve/new_build.h"
#include "remap/resolve/old_names.h"
#include "remap/resolve/resolution.h"

namespace cxxremap {

// Whether the records of the old names at these positions may be added together.
using CanAddUp = std::function<bool(uint32_t, uint32_t)>;

// The one answer to "what is this record in the new build?". `convert`, `check`, the readers and
// the plugin all ask it. Safe to share between threads.
class Resolver {
 public:
  explicit Resolver(const Rules& rules);

  // Matches a profile's names in `new_build` or, if that is null, only rewrites them. `old_build`
  // has names for the hashes that the profile holds without one. `verdicts` may be null.
  //
  // The result points into the profile, the new build and the verdicts. It takes linear time.
  Resolution Resolve(OldNames old_names, const NewBuild* new_build,
                     absl::Span<const Symbols> old_build = {},
                     const OutlineVerdicts* verdicts = nullptr) const;

  // The first step of Resolve(): finds the names of the hashes that the profile holds without one.
  void RecognizeHashes(OldNames& old_names, const std::vector<std::string_view>& new_names,
                       absl::Span<const Symbols> old_build = {}) const;

  // The part of that which does not depend on the profile's other names.
  void RecognizeFromBuilds(OldNames& old_names, const NewBuild* new_build,
                           absl::Span<const Symbols> old_build) const;

  const Rules& rules() const { return rules_; }
  const Rewriter& forward() const { return forward_; }
  const Rewriter& backward() const { return backward_; }
  const PathMover& paths() const { return paths_; }
  const EquivalentSpellings& spellings() const { return spellings_; }

 private:
  void GuessFromBuilds(OldNames& old_names, const std::vector<std::string_view>& new_names,
                       absl::Span<const Symbols> old_build) const;
  std::vector<Decision> Decide(const OldNames& old_names, bool context_sensitive,
                               const NewBuild* new_build, Resolution& resolution) const;
  Rewriter ForwardFor(const std::vector<std::string_view>& names) const;
  bool IsOlderThanProfile(const NewBuild& build, const Decisions& decisions) const;

  Rules rules_;
  Rewriter forward_;
  Rewriter backward_;
  PathMover paths_;
  EquivalentSpellings spellings_;
};

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_RESOLVER_H_
