#include "remap/report/module_report.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <tuple>

#include "absl/strings/str_format.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/outline/builder.h"
#include "remap/report/summary.h"
#include "remap/report/words.h"
#include "remap/support/bytes.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

using estimate::Treatment;
using outline::Outline;

constexpr uint64_t kVersion = 1;

std::string Quoted(std::string_view name) {
  constexpr size_t kNameBytes = 300;
  return "'" + Printable(CxxSpelling(name, kNameBytes), kNameBytes) + "'";
}

std::set<std::pair<std::string_view, uint64_t>> BodiesOf(const Outline& outline,
                                                         const outline::Unit& unit) {
  std::set<std::pair<std::string_view, uint64_t>> bodies;
  for (const outline::Id id : unit.functions)
    bodies.emplace(outline.NameOf(outline.functions[id]), outline.functions[id].hash);
  return bodies;
}

bool IsAsBefore(const estimate::Estimates& estimates) {
  const auto bodies = BodiesOf(*estimates.new_build, estimates.new_build->units.front());
  const auto has_those = [&](const outline::Unit& unit) {
    return BodiesOf(*estimates.old_build, unit) == bodies;
  };
  const auto is_estimated = [](const Treatment& each) {
    return each.kind == Treatment::kEstimated;
  };
  return llvm::none_of(estimates.treatments, is_estimated) && estimates.added.empty() &&
         estimates.verdicts.left_out.empty() && estimates.new_calls.empty() &&
         llvm::any_of(estimates.old_build->units, has_those);
}

}  // namespace

std::string RemarkOn(const Treatment& treatment, const Outline& module) {
  const std::string_view name = module.NameOf(*treatment.function);
  const bool same_file =
      ProfileName::Split(name).file == ProfileName::Split(treatment.old_name).file;
  const std::string_view old_name = same_file ? AfterFile(treatment.old_name) : treatment.old_name;
  std::string text = Quoted(AfterFile(name));
  switch (treatment.kind) {
    case Treatment::kMeasured:
      return "";
    case Treatment::kPaired:
      return text + " has the measured counts of " + Quoted(old_name);
    case Treatment::kNeverRan:
      return text + " has changed, but never ran and has no new caller here, so it stays cold";
    case Treatment::kNoRecord:
      return text + " has no counts to go by, and is optimised as without a profile";
    case Treatment::kEstimated:
      break;
  }
  if (treatment.old_name.empty()) {
    text += " is new, and its counts are estimated";
  } else {
    text += " has counts estimated from " +
            (treatment.old_name == name ? "its old body" : Quoted(old_name));
  }
  if (treatment.work.total() > 0)
    text += ", " + Percent(TrustShares::Of(treatment.work).guessed) + "% of its work by guessing";
  return text;
}

uint64_t ModuleReport::KeyOf(const Outline& outline, const outline::Unit& unit) {
  return NameHash(outline.strings[unit.source]) + 31 * unit.command +
         outline::DigestOfInputs(outline, unit);
}

std::optional<ModuleReport> ModuleReport::Of(const estimate::Estimates& estimates) {
  if (IsAsBefore(estimates)) return std::nullopt;
  const Outline& module = *estimates.new_build;
  ModuleReport report;
  for (const outline::Unit& unit : estimates.old_build->units) {
    if (unit.source != 0) report.old_units.push_back(KeyOf(*estimates.old_build, unit));
  }
  for (const Treatment& each : estimates.treatments) {
    report.functions.push_back({NameHash(module.NameOf(*each.function)),
                                NameHash(module.strings[module.SymbolOf(*each.function)]),
                                each.function->hash, each.old_name.empty(), each.calls, each.work});
  }
  for (const auto& [symbol, calls] : estimates.new_calls)
    report.new_calls.emplace_back(NameHash(symbol), calls);
  llvm::sort(report.new_calls);
  return report;
}

// The version, and then each list after its length, all as LEB128.
std::string ModuleReport::Encode() const {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  const auto write = [&](auto... numbers) { (llvm::encodeULEB128(numbers, out), ...); };
  const auto whole = [](double count) {
    return static_cast<uint64_t>(std::min(std::ceil(count), 0x1p63));
  };
  write(kVersion, old_units.size());
  for (const uint64_t key : old_units) write(key);
  write(functions.size());
  for (const Function& each : functions) {
    write(each.name, each.symbol, each.body_hash, each.is_new, whole(each.calls),
          whole(each.work.measured), whole(each.work.carried), whole(each.work.guessed),
          each.work.unknown_instructions);
  }
  write(new_calls.size());
  for (const auto& [symbol, calls] : new_calls) write(symbol, whole(calls));
  return bytes;
}

absl::StatusOr<ModuleReport> ModuleReport::Decode(const Input& input) {
  Cursor in(input.bytes());
  if (in.Leb128() != kVersion)
    return FileError(input.name(), "is from a later release; use the cxxremap that built it");
  const auto count = [&] { return static_cast<double>(in.Leb128()); };
  ModuleReport report;
  report.old_units.resize(in.Leb128Count());
  for (uint64_t& key : report.old_units) key = in.Leb128();
  report.functions.resize(in.Leb128Count());
  for (Function& each : report.functions) {
    each = {in.Leb128(),       in.Leb128(), in.Leb128(),
            in.Leb128(1) != 0, count(),     {count(), count(), count(), in.Leb128()}};
  }
  report.new_calls.resize(in.Leb128Count());
  for (auto& each : report.new_calls) each = {in.Leb128(), count()};
  if (!in.done()) return FileError(input.name(), "is damaged");
  return report;
}

}  // namespace cxxremap
