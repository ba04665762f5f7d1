#ifndef REMAP_API_GCC_JOB_H_
#define REMAP_API_GCC_JOB_H_

#include "absl/status/status.h"
#include "remap/api/job.h"

namespace cxxremap {

// A .gcda file has no names, and what is written has none either. This gives such profiles theirs,
// from the files of both builds, and hands them the new build's notes.
absl::Status AttachGccNotes(Job& job);

}  // namespace cxxremap

#endif  // REMAP_API_GCC_JOB_H_
