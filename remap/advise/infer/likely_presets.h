#ifndef REMAP_ADVISE_INFER_LIKELY_PRESETS_H_
#define REMAP_ADVISE_INFER_LIKELY_PRESETS_H_

#include <vector>

#include "remap/advise/infer/build.h"
#include "remap/advise/infer/proposer.h"

namespace cxxremap {

// The presets whose marks are on the names of one side and not the other, and so are worth a trial.
std::vector<Proposal> LikelyPresets(const Functions& vanished, const Functions& appeared);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_LIKELY_PRESETS_H_
