#ifndef REMAP_ADVISE_INFER_SHAPE_H_
#define REMAP_ADVISE_INFER_SHAPE_H_

#include <cstdint>

#include "remap/names/itanium/term_factory.h"

namespace cxxremap {

// What a shape leaves out of a symbol, so that some kind of rename cannot change it. All leave out
// tags and constraints.
enum class LeftOut : uint8_t {
  kNothingMore,
  kNamespaces,  // All of a name but its last part; the function keeps its class too.
  kScopes,      // And the function's class.
  kClasses,     // And what every class in it is called.
  kSignature,   // All but the function's qualified name.
  kOwnName,     // Only the last part of that.
  kEverything,
};

// The sharpest first.
inline constexpr LeftOut kLeftOutInTurn[] = {
    LeftOut::kNothingMore, LeftOut::kNamespaces, LeftOut::kScopes,    LeftOut::kClasses,
    LeftOut::kSignature,   LeftOut::kOwnName,    LeftOut::kEverything};

// `make` must be under the rules that the symbol was parsed under.
Fingerprint ShapeOf(const Term& symbol, LeftOut left_out, TermFactory& make);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_SHAPE_H_
