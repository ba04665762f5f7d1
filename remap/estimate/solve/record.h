// Turns an estimate into the record that the function's instrumentation would have written.

#ifndef REMAP_ESTIMATE_SOLVE_RECORD_H_
#define REMAP_ESTIMATE_SOLVE_RECORD_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "cxxremap/instr_record.h"
#include "remap/estimate/solve/body.h"

namespace cxxremap::estimate {

struct TargetOptions {
  // The new hash of a call target or vtable, unless the new build has lost it.
  std::function<std::optional<uint64_t>(uint64_t old_hash)> rename;
  bool with_vtables = false;
};

InstrRecord MakeRecord(const Evidence& evidence, const Function& function, const Graph& graph,
                       const BodyEstimate& estimate, const Measured* counterpart,
                       const TargetOptions& targets);

// An old record as it is, but with the new build's names.
InstrRecord CopyRecord(const Outline& new_outline, const Function& function,
                       const InstrRecord& old_record, const TargetOptions& targets);

}  // namespace cxxremap::estimate

#endif  // REMAP_ESTIMATE_SOLVE_RECORD_H_
