#ifndef REMAP_SYMBOLS_DECLARATION_LINES_H_
#define REMAP_SYMBOLS_DECLARATION_LINES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

namespace cxxremap {

// The line at which each function of a build starts, from which a sample profile counts.
class DeclarationLines {
 public:
  // Fails unless the DWARF of at least one of the files has such lines.
  static absl::StatusOr<DeclarationLines> Read(const std::vector<std::string>& paths);

  // Takes the NameHash() of a symbol, or else of the short name that line tables give an inlined
  // function. Empty if the build lacks it, or has it at several lines.
  std::optional<uint32_t> Find(uint64_t name_hash) const;

 private:
  using LinesByHash = absl::flat_hash_map<uint64_t, std::optional<uint32_t>>;

  LinesByHash by_symbol_;
  LinesByHash by_short_name_;
};

}  // namespace cxxremap

#endif  // REMAP_SYMBOLS_DECLARATION_LINES_H_
