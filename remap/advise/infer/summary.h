#ifndef REMAP_ADVISE_INFER_SUMMARY_H_
#define REMAP_ADVISE_INFER_SUMMARY_H_

#include <string>
#include <vector>

#include "remap/advise/infer/evidence.h"
#include "remap/advise/infer/infer.h"

namespace cxxremap {

// A rule with the figures and the example of the pairs that need it.
InferredRule Summarize(const std::string& text, const std::string& doubt,
                       const std::vector<FunctionPair>& pairs, const Bodies& bodies);

}  // namespace cxxremap

#endif  // REMAP_ADVISE_INFER_SUMMARY_H_
