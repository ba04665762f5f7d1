#include "remap/symbols/declaration_lines.h"

#include "absl/strings/str_join.h"
#include "llvm/Support/MD5.h"
#include "remap/support/input.h"
#include "remap/support/status.h"
#include "remap/symbols/build_product.h"
#include "remap/symbols/debug_info.h"

namespace cxxremap {

absl::StatusOr<DeclarationLines> DeclarationLines::Read(const std::vector<std::string>& paths) {
  const auto add = [](std::string_view name, uint32_t line, LinesByHash& lines) {
    if (name.empty() || line == 0) return;
    std::optional<uint32_t>& known = lines.emplace(llvm::MD5Hash(name), line).first->second;
    if (known != line) known.reset();
  };
  DeclarationLines lines;
  for (const std::string& path : paths) {
    if (path == "-") continue;  // It has been read for its names.
    ASSIGN_OR_RETURN(const Input input, Input::Read(path));
    if (!IsBuildProduct(input.bytes())) continue;
    RETURN_IF_ERROR(ForEachPart(input, [&](const BuildPart& part) {
      if (part.object == nullptr) return absl::OkStatus();
      const DebugInfo debug(*part.object);
      for (const DebugFunction& function : debug.functions()) {
        add(function.symbol, function.line, lines.by_symbol_);
        add(function.short_name, function.line, lines.by_short_name_);
      }
      return absl::OkStatus();
    }));
  }
  if (lines.by_symbol_.empty() && lines.by_short_name_.empty()) {
    return FileError(absl::StrJoin(paths, ", "),
                     "no declaration lines, which --absolute-lines needs; pass a binary built with "
                     "-g, or with -gline-tables-only -fdebug-info-for-profiling");
  }
  return lines;
}

std::optional<uint32_t> DeclarationLines::Find(uint64_t name_hash) const {
  for (const LinesByHash* lines : {&by_symbol_, &by_short_name_}) {
    if (const auto found = lines->find(name_hash); found != lines->end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace cxxremap
