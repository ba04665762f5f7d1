// Every place where an instrumentation profile names a symbol, by spelling or by hash.

#ifndef REMAP_FORMATS_INSTR_USES_H_
#define REMAP_FORMATS_INSTR_USES_H_

#include "absl/functional/function_ref.h"
#include "remap/formats/instr/data.h"
#include "remap/formats/profile.h"

namespace cxxremap::instr {

// A hash comes with its name wherever the profile spells that out.
void ForEachUse(const Data& data, absl::FunctionRef<void(const NameUse&)> visit);

void Rename(const Renaming& renaming, Data& data);

// Copies each aliased record under its alias. Data::Combine() must have been called, and need not
// be called again.
void AddAliases(const std::vector<Alias>& aliases, Data& data);

}  // namespace cxxremap::instr

#endif  // REMAP_FORMATS_INSTR_USES_H_
