// Gathers what `infer` needs from the files of a command line.

#ifndef REMAP_CLI_SIDES_H_
#define REMAP_CLI_SIDES_H_

#include <optional>

#include "remap/advise/infer/side.h"
#include "remap/formats/profile.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

// How the old side spells and hashes its functions, which the new side must follow to be compared.
struct Convention {
  bool with_files = true;
  std::optional<ProfileKind> body_hash_kind;
};

void AddProfile(const Profile& profile, const Convention& convention, Side& side);
void AddSymbols(const Symbols& file, const Convention& convention, Side& side);

}  // namespace cxxremap

#endif  // REMAP_CLI_SIDES_H_
