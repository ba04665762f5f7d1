// Infers rules from the files of two builds.

#ifndef REMAP_ADVISE_INFER_FROM_FILES_H_
#define REMAP_ADVISE_INFER_FROM_FILES_H_

#include <string>

#include "absl/types/span.h"
#include "cxxremap/rules.h"
#include "remap/formats/profile.h"
#include "remap/symbols/symbols.h"

namespace cxxremap {

struct InferredRules {
  std::string text;  // A rule file, with the evidence in comments.
  Rules rules;       // The known ones and the accepted.
  size_t accepted = 0;
};

// `old_files` have further names of the profile's build.
InferredRules InferRules(const Profile& profile, absl::Span<const Symbols> old_files,
                         absl::Span<const Symbols> new_files, const Rules& known);

InferredRules InferRules(const Symbols& old_file, const Symbols& new_file, const Rules& known);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_FROM_FILES_H_
