// What the plugin leaves in the objects that it compiles. It goes into ELF sections that are never
// loaded, which a linker joins and does not collect as garbage. Each module adds a line of Base64.

#ifndef REMAP_SYMBOLS_EMBEDDED_H_
#define REMAP_SYMBOLS_EMBEDDED_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "remap/support/input.h"

namespace cxxremap {

inline constexpr std::string_view kOutlineSection =
    ".cxxremap.outline";                                                // Of an instrumented build.
inline constexpr std::string_view kReportSection = ".cxxremap.report";  // Of an optimised one.

// Module-level assembly. A variable could not be put in a section that is not loaded.
std::string AssemblyToEmbed(std::string_view section, std::string_view bytes);

// The code of an executable, library, object, archive or bitcode file, and what it has embedded.
struct CompiledCode {
  struct Function {
    std::vector<std::string> symbols;  // Several if it has aliases.
    uint64_t bytes = 0;                // 0 in bitcode.
  };

  std::vector<Input> embedded;  // One for each module that has any.
  std::vector<Function> functions;
  std::vector<std::string> sources;  // Base names.
};

absl::StatusOr<CompiledCode> ReadCompiledCode(const Input& input, std::string_view section);

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_EMBEDDED_H_
