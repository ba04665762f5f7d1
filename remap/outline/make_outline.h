#ifndef REMAP_OUTLINE_MAKE_OUTLINE_H_
#define REMAP_OUTLINE_MAKE_OUTLINE_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "remap/outline/builder.h"
#include "remap/outline/compile_command.h"

namespace cxxremap::outline {

struct Progress {
  size_t compiled = 0;
  size_t reused = 0;
  size_t failed = 0;
};

// Hears of each command when it is over, from one thread at a time.
using Observer = absl::FunctionRef<void(const CompileCommand&, const absl::Status&, Progress)>;

// Adds a unit for each command, in no order. One that `earlier` has is not compiled again, if the
// compiler, the arguments and every file that it read are still the same. `jobs` may be 0, for all
// cores.
Progress OutlineCommands(const std::vector<CompileCommand>& commands, const Outline& earlier,
                         unsigned jobs, Observer observer, Builder& out);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_MAKE_OUTLINE_H_
