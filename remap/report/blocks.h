#ifndef REMAP_REPORT_BLOCKS_H_
#define REMAP_REPORT_BLOCKS_H_

#include "llvm/Support/JSON.h"
#include "remap/estimate/estimate.h"

namespace cxxremap {

// For the page: an array with the hottest estimated functions, and their blocks before and after.
void WriteBlocks(const estimate::Estimates& estimates, llvm::json::OStream& json);

}  // namespace cxxremap

#endif  // REMAP_REPORT_BLOCKS_H_
