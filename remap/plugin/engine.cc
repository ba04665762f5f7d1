#include "remap/plugin/engine.h"

#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "llvm/Support/FileSystem.h"
#include "remap/api/lazy_profile.h"
#include "remap/api/module_repair.h"
#include "remap/outline/excerpt.h"
#include "remap/outline/ir_module.h"
#include "remap/plugin/usable_profile.h"
#include "remap/report/module_report.h"
#include "remap/support/status.h"
#include "remap/symbols/embedded.h"

namespace cxxremap::plugin {
namespace {

using outline::Outline;

LazyProfile::Module NamesOf(const Module& module) {
  return {{module.defined.begin(), module.defined.end()},
          {module.others.begin(), module.others.end()},
          module.renames_comdats,
          module.clang_version};
}

// The text of a file that the debug info names, or nothing. Under -ffile-prefix-map such a path may
// lead nowhere. The module's source and the working directory show how to undo the map.
std::string ReadSource(const Module& module, const llvm::StringRef path) {
  llvm::StringRef mapped = module.mapped_source;
  llvm::StringRef real = module.source;
  while (!mapped.empty() && !real.empty() && mapped.back() == real.back()) {
    mapped = mapped.drop_back();
    real = real.drop_back();
  }
  std::vector<std::string> places;
  llvm::StringRef rest = path;
  if (rest.consume_front(module.mapped_directory + "/")) places.push_back(rest.str());
  rest = path;
  if (rest.consume_front(mapped)) places.push_back((real + rest).str());
  places.push_back(path.str());
  for (const std::string& place : places) {
    if (!llvm::sys::fs::is_regular_file(place)) continue;  // A #line directive may name anything.
    if (const absl::StatusOr<Input> input = Input::Read(place); input.ok())
      return std::string(input->bytes());
  }
  return "";
}

// If the IR cannot be followed, the outline's one unit has failed and `result` has a warning. That
// should not stop a build. `profile_flags` say where the counters go, besides the module's options.
Outline OutlineOf(const Module& module, uint64_t profile_flags, Result& result) {
  std::vector<std::string> options;
  if (module.is_elf) options.emplace_back("enable-vtable-value-profiling");
  if ((profile_flags & instr::kEntryFirst) != 0) options.emplace_back("pgo-instrument-entry");
  if ((profile_flags & instr::kLoopEntries) != 0)
    options.emplace_back("pgo-instrument-loop-entries");

  outline::Builder builder;
  outline::Unit unit;
  unit.source = builder.Add(module.source);
  unit.clang_version = module.clang_version;
  unit.profiles_vtables = module.profiles_vtables;
  unit.ir_digest = module.ir_digest;
  const absl::Status status = outline::ReadModule(
      module.print(options), [&](const std::string& path) { return ReadSource(module, path); },
      builder, unit,
      module.is_for_samples ? outline::Stage::kSampleLoader : outline::Stage::kInstrumented);
  if (!status.ok()) {
    unit.failed = true;
    unit.functions.clear();
    result.warning = "cxxremap cannot outline this source: " + std::string(status.message());
  }
  builder.AddUnit(std::move(unit));
  return std::move(builder).Finish();
}

// Returns false, having done nothing, if the module is as it was or has nothing to go by.
absl::StatusOr<bool> Repair(const Files& files, const Module& module, const LazyProfile& profile,
                            uint64_t profile_flags, Result& result) {
  ASSIGN_OR_RETURN(const Input input, Input::Read(files.outline));
  ASSIGN_OR_RETURN(outline::OutlineFile old_build, outline::OutlineFile::Open(input));
  ASSIGN_OR_RETURN(const bool is_unchanged, outline::HasUnitWithIr(old_build, module.ir_digest));
  if (is_unchanged) return false;
  const auto outline = std::make_shared<const Outline>(OutlineOf(module, profile_flags, result));
  const Outline& now = *outline;
  if (now.units.front().failed) return false;

  ModuleRepair repair(files.profile);
  ASSIGN_OR_RETURN(const bool is_repaired,
                   repair.Run(profile, old_build, NamesOf(module), outline,
                              {{module.exported.begin(), module.exported.end()}}));
  if (!is_repaired) return false;
  ASSIGN_OR_RETURN(result.profile, repair.profile().Encode({}));
  for (const estimate::Treatment& each : repair.estimates().treatments) {
    if (std::string text = RemarkOn(each, now); !text.empty())
      result.remarks.push_back({now.strings[now.SymbolOf(*each.function)], std::move(text)});
  }
  const std::optional<ModuleReport> report = ModuleReport::Of(repair.estimates());
  if (report && module.is_elf) result.assembly = AssemblyToEmbed(kReportSection, report->Encode());
  return true;
}

absl::Status MakeProfile(const Files& files, const Module& module, Result& result) {
  ASSIGN_OR_RETURN(const Rules rules, Rules::Load(files.rules));
  ASSIGN_OR_RETURN(const Input input, Input::Read(files.profile));
  ASSIGN_OR_RETURN(UsableProfile usable, UsableProfile::Open(input));
  const LazyProfile profile(std::move(usable.index), rules);
  const bool suits_outline =
      usable.indexed ? !module.is_for_samples && HasBlockCounts(usable.indexed->sections())
                     : module.is_for_samples;
  if (!files.outline.empty() && suits_outline) {
    const uint64_t flags = usable.indexed ? usable.indexed->sections().flags : 0;
    ASSIGN_OR_RETURN(const bool is_repaired, Repair(files, module, profile, flags, result));
    if (is_repaired) return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto excerpt, profile.Read(NamesOf(module)));
  ASSIGN_OR_RETURN(result.profile, excerpt->profile().Encode({}));
  return absl::OkStatus();
}

}  // namespace

Result RecordOutline(const Module& module) {
  Result result;
  if (!module.is_elf) {
    result.error =
        "cxxremap records outlines only in ELF objects; use `cxxremap outline` on the build's "
        "compile_commands.json";
    return result;
  }
  const Outline outline = OutlineOf(module, /*profile_flags=*/0, result);
  result.assembly = AssemblyToEmbed(kOutlineSection, outline::EncodeOutline(outline));
  return result;
}

Result ProfileForModule(const Files& files, const Module& module) {
  Result result;
  result.error = std::string(MakeProfile(files, module, result).message());
  return result;
}

}  // namespace cxxremap::plugin
