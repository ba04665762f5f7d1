#include "remap/estimate/measure.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/support/status.h"

namespace cxxremap::estimate {
namespace {

constexpr char kAdvice[] = "outline the sources, flags and clang that made the profile";

struct Share {
  void Add(const InstrRecord& record) {
    if (records++ == 0 || instr::Weight(record) > instr::Weight(*heaviest)) heaviest = &record;
    weight += static_cast<double>(instr::Weight(record));
  }

  size_t records = 0;
  double weight = 0;
  const InstrRecord* heaviest = nullptr;
};

}  // namespace

absl::Status CheckInstrumentation(const instr::Data& profile, const Outline& build,
                                  std::string_view option) {
  for (const outline::Unit& unit : build.units) {
    for (const auto& [flag, spelling] :
         {std::pair(instr::kEntryFirst, "-pgo-instrument-entry"),
          std::pair(instr::kLoopEntries, "-pgo-instrument-loop-entries")}) {
      if (unit.functions.empty() || ((unit.flags ^ profile.flags) & flag) == 0) continue;
      const bool wanted = (profile.flags & flag) != 0;
      return FileError(
          profile.file,
          absl::StrFormat("was made %s %s, which moves the counters; make the outline of %s "
                          "with --extra-arg=-mllvm --extra-arg=%s=%s",
                          wanted ? "with" : "without", spelling, std::string(option), spelling,
                          wanted ? "true" : "false"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Measured>> Measure(const instr::Data& profile, const Build& build,
                                              const Build& new_build,
                                              std::vector<std::string>& warnings) {
  // A profile may have been merged with one of the new build.
  absl::flat_hash_set<std::pair<std::string_view, uint64_t>> new_bodies;
  for (const Function* function : new_build.functions)
    new_bodies.emplace(new_build.NameOf(*function), function->hash);
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, const Function*> bodies;
  absl::flat_hash_set<std::string_view> names;
  for (const Function* function : build.functions) {
    bodies.emplace(std::pair(build.NameOf(*function), function->hash), function);
    names.insert(build.NameOf(*function));
  }

  std::vector<Measured> measured;
  Share fitting, differing, missing;
  for (const InstrRecord& record : profile.records) {
    if (IsContextSensitive(record) || record.counters.empty() ||
        record.counters[0] > instr::kMaxCount) {
      continue;
    }
    const auto body = bodies.find({record.name, record.body_hash});
    if (body == bodies.end() || body->second->counters != record.counters.size()) {
      if (new_bodies.contains({record.name, record.body_hash})) continue;
      (names.contains(record.name) ? differing : missing).Add(record);
      continue;
    }
    fitting.Add(record);
    const Function& function = *body->second;
    measured.push_back({&function, &record,
                        FlowFromCounters(function, Graph(function), record.counters),
                        instr::Weight(record) != 0});
  }
  // The order of a profile's records depends on its format.
  llvm::sort(measured,
             [](const Measured& a, const Measured& b) { return a.function < b.function; });

  const auto describe = [&](const Share& share, const char* what) {
    return absl::StrFormat(
        "the outline of --from %s %d of the records, with %.2f%% of the weight, such as %s", what,
        share.records,
        100 * share.weight / std::max(1.0, fitting.weight + differing.weight + missing.weight),
        std::string(share.heaviest->name));
  };
  const bool mostly_differs = differing.weight > fitting.weight;
  if (mostly_differs || (fitting.records == 0 && differing.records + missing.records > 0)) {
    const std::string cause = differing.records > 0 ? describe(differing, "has other hashes for")
                                                    : describe(missing, "lacks");
    return FileError(profile.file, "is of another build: " + cause + "; " + kAdvice);
  }
  if (differing.records > 0) {
    warnings.push_back(describe(differing, "has other hashes for") + "; " + kAdvice);
  }
  if (missing.weight > 0)
    warnings.push_back(describe(missing, "lacks") + "; these are not estimated");
  return measured;
}

}  // namespace cxxremap::estimate
