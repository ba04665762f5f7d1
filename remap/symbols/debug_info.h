#ifndef REMAP_SYMBOLS_DEBUG_INFO_H_
#define REMAP_SYMBOLS_DEBUG_INFO_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "remap/names/convention.h"

namespace llvm {
class DWARFContext;
class DWARFDie;
namespace object {
class ObjectFile;
}
}  // namespace llvm

namespace cxxremap {

// A function that has code in the build, of its own or inlined.
struct DebugFunction {
  std::string_view symbol;              // Empty if the debug info has only the short name.
  std::string_view short_name;          // As in the source, without scope.
  std::string_view file;                // Of the compile unit, as the compiler was given it.
  Linkage linkage = Linkage::kUnknown;  // Line tables alone do not say.
  uint32_t line = 0;                    // Where it is declared, or 0.

  // These are only for GCC's local functions.
  bool is_inlined = false;
  std::string defining_file;  // It may be a header.
  std::string stand_in;       // As in PlainFunction. Only if it is inlined, and has no `symbol`.
};

// What an object's DWARF says about functions. The object must outlive it, and it the views.
class DebugInfo {
 public:
  explicit DebugInfo(const llvm::object::ObjectFile& object);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  const std::vector<DebugFunction>& functions() const { return functions_; }

  // The source file of each compile unit.
  const std::vector<std::string_view>& files() const { return files_; }

  // The file whose unit has code at this address, or nothing.
  std::string_view FileAt(uint64_t address) const;

  // The first thing that was wrong with the DWARF, or nothing.
  const std::string& problem() const { return problem_; }

 private:
  void ReadUnit(const llvm::DWARFDie& unit);

  std::string problem_;
  std::unique_ptr<llvm::DWARFContext> context_;
  bool relocatable_;
  std::vector<DebugFunction> functions_;
  std::vector<std::string_view> files_;
};

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_DEBUG_INFO_H_
