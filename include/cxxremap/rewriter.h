#ifndef CXXREMAP_REWRITER_H_
#define CXXREMAP_REWRITER_H_

// Applies rules to a name, to get its spelling in the other build.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cxxremap/export.h"
#include "cxxremap/rules.h"

namespace cxxremap {

enum class Direction : uint8_t { kOldToNew, kNewToOld };

struct Rewrite {
  enum class Outcome : uint8_t {
    kUnchanged,    // No rule touches the name.
    kRewritten,    // `name` is the other side's spelling.
    kUnsettled,    // The rules allow more than one spelling. `rule` says which.
    kUnverified,   // A rule applies, but the result could not be proved right.
    kUnparseable,  // It starts with "_Z" but does not parse.
    kTooComplex,   // It is past a limit of length or nesting.
  };

  Outcome outcome = Outcome::kUnchanged;

  // The result if settled(), and otherwise the name as it was given.
  std::string name;

  // If kUnsettled: "FILE:LINE: text of the rule".
  std::string rule;

  // Every spelling that the rules allow, if they allow several but no more than kMaxSpellings. The
  // name as it was given may be among them. A kRewritten name has this list too if its function
  // moved, because it may have gained or lost `static`; `name` is then the first.
  std::vector<std::string> spellings = {};
  static constexpr size_t kMaxSpellings = 8;

  bool settled() const { return outcome == Outcome::kUnchanged || outcome == Outcome::kRewritten; }
};

// Works out what the compiler calls a symbol on the other side of a rename, with no build to look
// in. Rules apply once and all together; those for a scope and for something in it both do.
//
//   Rewriter rewriter(rules);
//   Rewrite result = rewriter.Apply("_Z4pourR3CupS0_");  // pour(Cup&, Cup&)
//
// A new spelling is given only if the name, left unchanged, is mangled back to the same bytes, and
// the result is equivalent to it under the rules.
//
// A rewriter is immutable, cheap to copy, and safe to share between threads.
class CXXREMAP_EXPORT Rewriter {
 public:
  explicit Rewriter(Rules rules, Direction direction = Direction::kOldToNew);

  // Rewrites "[file;]symbol[suffixes]", in time linear in its length.
  Rewrite Apply(std::string_view name) const;

 private:
  struct CXXREMAP_PRIVATE State;
  std::shared_ptr<const State> state_;
};

}  // namespace cxxremap

#endif  // CXXREMAP_REWRITER_H_
