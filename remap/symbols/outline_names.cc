#include "remap/symbols/outline_names.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "cxxremap/instr_record.h"
#include "remap/support/status.h"
#include "remap/symbols/collector.h"

namespace cxxremap {
namespace {

void CollectUnit(const outline::Outline& build, const outline::Unit& unit, Collector& out) {
  for (const outline::Id id : unit.functions) {
    const outline::Function& function = build.functions[id];
    InstrumentedRecord record = {build.strings[function.name], function.hash, function.counters};
    for (size_t kind = 0; kind < function.sites.size(); ++kind) {
      if (kind == InstrRecord::kVTables && !unit.profiles_vtables) continue;
      record.value_sites[kind] = static_cast<uint16_t>(function.sites[kind].size());
    }
    out.AddRecord(record);
  }
  for (const outline::Id id : unit.vtables) out.AddName(build.strings[id]);
}

}  // namespace

absl::StatusOr<Symbols> ReadOutlineNames(const Input& input) {
  ASSIGN_OR_RETURN(outline::Outline build, outline::ReadOutline(input));
  Collector out;
  out.NoteLevel(InstrumentationLevel::kIr);
  std::optional<unsigned> oldest;
  for (const outline::Unit& unit : build.units) {
    if (unit.failed) {
      out.Warn(input.name(), "lacks " + build.strings[unit.source] + ", whose compile failed");
      continue;
    }
    CollectUnit(build, unit, out);
    oldest = std::min(oldest.value_or(unit.clang_version), unit.clang_version);
  }
  Symbols symbols = std::move(out).Finish();
  symbols.clang_version = oldest;
  symbols.outline = std::make_shared<const outline::Outline>(std::move(build));
  for (const outline::Subprogram& subprogram : symbols.outline->subprograms) {
    if (subprogram.symbol != 0)
      symbols.source_symbols.emplace_back(symbols.outline->strings[subprogram.symbol]);
  }
  return symbols;
}

}  // namespace cxxremap
