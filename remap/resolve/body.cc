#include "remap/resolve/body.h"

#include "remap/formats/instr/data.h"
#include "remap/formats/instr/version.h"

namespace cxxremap {

std::optional<HashKind> HashKindOf(Convention convention, bool context_sensitive) {
  if (IsSamples(convention)) return HashKind::kPseudoProbe;
  if (convention == Convention::kFrontEnd) return HashKind::kFrontEnd;
  if (convention != Convention::kIr) return std::nullopt;
  return context_sensitive ? HashKind::kContextSensitive : HashKind::kIr;
}

HashKind HashKindOf(const Symbols& file, uint64_t hash, Convention profile) {
  if (file.body_hash_kind == ProfileKind::kSample) return HashKind::kPseudoProbe;
  if (file.level ? file.level == InstrumentationLevel::kFrontEnd
                 : profile == Convention::kFrontEnd) {
    return HashKind::kFrontEnd;
  }
  return (hash & instr::kContextSensitiveHash) != 0 ? HashKind::kContextSensitive : HashKind::kIr;
}

uint64_t ComparableHash(Convention convention, uint64_t hash) {
  return convention == Convention::kFrontEnd ? hash & instr::kShortHashMask : hash;
}

// Clang 22 shortened the front end's hashes, but uses a profile with the long ones as well.
bool SameBody(HashKind kind, uint64_t a, uint64_t b) {
  return ((a ^ b) & (kind == HashKind::kFrontEnd ? instr::kShortHashMask : ~uint64_t{0})) == 0;
}

}  // namespace cxxremap
