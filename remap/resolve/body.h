// The one test of whether a record's counts still apply to a function.

#ifndef REMAP_RESOLVE_BODY_H_
#define REMAP_RESOLVE_BODY_H_

#include <cstdint>
#include <optional>

#include "remap/formats/profile.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// What a control-flow hash was computed from. Hashes of different kinds say nothing of each other.
enum class HashKind : uint8_t { kIr, kContextSensitive, kFrontEnd, kPseudoProbe };

// Empty if such a profile has no hashes.
std::optional<HashKind> HashKindOf(Convention convention, bool context_sensitive);

// The kind of one of a file's `body_hashes`. Where the file does not show how it was instrumented,
// it is taken to be as `profile` was.
HashKind HashKindOf(const Symbols& file, uint64_t hash, Convention profile);

// A hash of such a profile's kind, without the bits that SameBody() overlooks.
uint64_t ComparableHash(Convention convention, uint64_t hash);

// Takes two hashes of this kind.
bool SameBody(HashKind kind, uint64_t a, uint64_t b);

}  // namespace cxxremap

#endif  // REMAP_RESOLVE_BODY_H_
