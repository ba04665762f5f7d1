#ifndef REMAP_INFER_LIKELY_PRESETS_H_
#define REMAP_INFER_LIKELY_PRESETS_H_

#include <vector>

#include "remap/infer/proposer.h"
#include "remap/infer/side.h"

namespace cxxremap {

// The presets whose marks are on the names of one side and not the other, and so are worth a trial.
std::vector<Proposal> LikelyPresets(const Functions& vanished, const Functions& appeared);

}  // namespace cxxremap

#endif  // REMAP_INFER_LIKELY_PRESETS_H_
