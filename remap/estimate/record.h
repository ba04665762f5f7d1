#ifndef REMAP_ESTIMATE_RECORD_H_
#define REMAP_ESTIMATE_RECORD_H_

#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "cxxremap/instr_record.h"
#include "remap/estimate/votes.h"

namespace cxxremap::estimate {

struct TargetOptions {
  // The new hash of a call target or vtable, unless the new build has lost it.
  absl::FunctionRef<std::optional<uint64_t>(uint64_t old_hash)> rename;
  bool with_vtables = false;
};

// The record that the function's instrumentation would have written after this flow.
InstrRecord MakeRecord(const Change& change, const Function& function, const Flow& flow,
                       const Measured* counterpart, const TargetOptions& targets);

// An old record as it is, but for its names.
InstrRecord CopyRecord(const Change& change, const Function& function,
                       const InstrRecord& old_record, const TargetOptions& targets);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_RECORD_H_
