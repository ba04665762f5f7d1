#ifndef REMAP_OUTLINE_MAKE_OUTLINE_H_
#define REMAP_OUTLINE_MAKE_OUTLINE_H_

#include <cstddef>
#include <string>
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

// Hears of each command when it is over, from one thread at a time. `inputs` are the files that the
// compiler reads for it, as this process can open them.
using Observer = absl::FunctionRef<void(
    const CompileCommand&, const std::vector<std::string>& inputs, const absl::Status&, Progress)>;

// Adds a unit for each command, in no order. One that `earlier` has is only preprocessed, if the
// compiler and its options are the same, and it finds the same files with the same bytes. `jobs`
// may be 0, for all cores.
Progress OutlineCommands(const std::vector<CompileCommand>& commands, const Outline& earlier,
                         unsigned jobs, Observer observer, Builder& out);

}  // namespace cxxremap::outline

#endif  // REMAP_OUTLINE_MAKE_OUTLINE_H_
