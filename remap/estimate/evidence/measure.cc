#include "remap/estimate/evidence/measure.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "remap/formats/instr/indexed.h"
#include "remap/names/profile_name.h"
#include "remap/support/status.h"

namespace cxxremap::estimate {
namespace {

constexpr char kAdvice[] = "outline the sources, flags and clang that made the profile";

bool HasCounts(const InstrRecord& record) {
  return !IsContextSensitive(record) && !record.counters.empty() && !instr::IsMarker(record);
}

// Fails unless the build puts its counters where the profile has them. `option` names the build.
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

// The cutoffs are LLVM's defaults, from ProfileSummaryBuilder.cpp and SizeOpts.cpp.
Thresholds ThresholdsOf(const instr::Data& profile) {
  constexpr uint32_t kForSpeed = 950000;
  constexpr uint32_t kHot = 990000;
  constexpr uint32_t kCold = 999999;
  constexpr uint64_t kLargeWorkingSet = 12500;
  const instr::Summary summary = instr::SummaryOf(profile);
  const auto least_count = [&](uint32_t cutoff) {
    return static_cast<double>(summary.At(cutoff).min_count);
  };
  return {least_count(kCold), std::max(least_count(kHot), 1.0),
          summary.At(kHot).counters > kLargeWorkingSet ? least_count(kForSpeed) : 0,
          std::max(static_cast<double>(summary.max_count), 1.0)};
}

// A local function, to be compared with those of its symbol in files of the same base name. The
// features are the ends of its path, so that the longest common end wins.
pairing::Candidate AsLocalFunction(uint32_t id, const ProfileName& name) {
  std::vector<Hash> ends = {0};
  for (llvm::StringRef path = name.file; !path.empty();) {
    const llvm::StringRef last = BaseName(path);
    ends.push_back(HashOf(ends.back(), llvm::xxh3_64bits(last)));
    path = path.drop_back(std::min(path.size(), last.size() + 1));
  }
  return {id,
          HashOf(llvm::xxh3_64bits(BaseName(name.file)), llvm::xxh3_64bits(name.symbol),
                 llvm::xxh3_64bits(name.suffixes)),
          pairing::AsFeatures(std::move(ends))};
}

// The old build may be gone, and its commit outlined in another checkout. A local function then has
// another path in the outline than in the profile.
NameMap<Id> FindNames(const instr::Data& profile, const Build& old_build,
                      const FunctionNames& new_names) {
  const FunctionNames old_names(old_build.outline);
  NameMap<Id> names;
  pairing::Pairing pairs(profile.records.size(), old_build.outline.strings.size());
  // A name that the new build has too may be from a run of that, and so comes second.
  std::array<std::vector<pairing::Candidate>, 2> unknown;
  for (const auto [position, record] : llvm::enumerate(profile.records)) {
    const ProfileName parts = ProfileName::Split(record.name);
    if (const Id name = old_names.Find(record.name)) {
      names[record.name] = name;
      pairs.Close(pairing::kNew, name);
    } else if (!parts.file.empty() && HasCounts(record)) {
      unknown[new_names.Find(record.name) != 0 ? 1 : 0].push_back(AsLocalFunction(position, parts));
    }
  }
  if (unknown[0].empty() && unknown[1].empty()) return names;

  std::vector<pairing::Candidate> outlined;
  std::vector<bool> is_listed(old_build.outline.strings.size());
  for (const Function* function : old_build.functions) {
    const ProfileName parts = ProfileName::Split(old_build.outline.NameOf(*function));
    if (!parts.file.empty() && !is_listed[function->name])
      outlined.push_back(AsLocalFunction(function->name, parts));
    is_listed[function->name] = true;
  }
  const auto has_that_body = [&](uint32_t position, Id name) {
    return old_build.positions.contains({name, profile.records[position].body_hash});
  };
  for (const std::vector<pairing::Candidate>& records : unknown) {
    pairs.Run({pairing::Reason::kSymbol, false, pairing::OnTie::kFirst, 0, has_that_body}, records,
              outlined);
  }
  for (const pairing::Pair& pair : pairs.pairs())
    names[profile.records[pair.old_id].name] = pair.new_id;
  return names;
}

// Some records, for a message.
struct Share {
  void Add(const InstrRecord& record) {
    if (records++ == 0 || instr::Weight(record) > instr::Weight(*heaviest)) heaviest = &record;
    weight += static_cast<double>(instr::Weight(record));
  }

  size_t records = 0;
  double weight = 0;
  const InstrRecord* heaviest = nullptr;
};

// How a profile's records fit the two outlines.
struct Fit {
  absl::Status Judge(const std::string& file, std::vector<std::string>& warnings) const {
    const bool mostly_differs = differing.weight > fitting.weight;
    if (mostly_differs || (fitting.records == 0 && differing.records + missing.records > 0)) {
      const std::string cause = differing.records > 0 ? Describe(differing, "has other hashes for")
                                                      : Describe(missing, "lacks");
      return FileError(file, "is of another build: " + cause + "; " + kAdvice);
    }
    if (differing.records > 0)
      warnings.push_back(Describe(differing, "has other hashes for") + "; " + kAdvice);
    if (missing.weight > 0)
      warnings.push_back(Describe(missing, "lacks") + "; these are not estimated");
    if (only_new.records > 0 && only_old.records == 0) {
      warnings.push_back(Describe(only_new, "does not fit") +
                         ", and that of --to does; if the profile is from before the change, the "
                         "two are swapped, or --from is of only a part of the build");
    }
    return absl::OkStatus();
  }

  std::string Describe(const Share& share, const char* what) const {
    const double total = fitting.weight + differing.weight + missing.weight + only_new.weight;
    return absl::StrFormat(
        "the outline of --from %s %d of the records, with %.2f%% of the weight, such as %s", what,
        share.records, 100 * share.weight / std::max(1.0, total),
        std::string(share.heaviest->name));
  }

  Share fitting;    // The old outline has their bodies.
  Share only_old;   // Those of them that the new outline has no body for.
  Share only_new;   // Only the new outline has their bodies.
  Share differing;  // Neither has, but the old one has their names.
  Share missing;    // The rest.
};

const Function* BodyOf(const InstrRecord& record, Id name, const Build& build) {
  const auto found = build.positions.find({name, record.body_hash});
  const Function* body = found != build.positions.end() ? build.functions[found->second] : nullptr;
  return body != nullptr && body->counters == record.counters.size() ? body : nullptr;
}

}  // namespace

FunctionNames::FunctionNames(const Outline& outline) {
  for (const Function& function : llvm::drop_begin(outline.functions)) {
    ids_.try_emplace(WithSemicolon(outline.NameOf(function)), function.name);
  }
}

Id FunctionNames::Find(std::string_view name) const {
  const auto found = ids_.find(WithSemicolon(name));
  return found != ids_.end() ? found->second : 0;
}

const Measured* Measurement::Of(const Function& old_function) const {
  const auto found = positions.find({old_function.name, old_function.hash});
  return found != positions.end() ? &functions[found->second] : nullptr;
}

absl::StatusOr<Measurement> Measure(const instr::Data& profile, const Outline& old_outline,
                                    const Outline& new_outline) {
  RETURN_IF_ERROR(CheckInstrumentation(profile, old_outline, "--from"));
  RETURN_IF_ERROR(CheckInstrumentation(profile, new_outline, "--to"));
  const Build old_build(old_outline);
  const Build new_build(new_outline);
  const FunctionNames new_names(new_outline);
  Measurement result;
  result.names = FindNames(profile, old_build, new_names);
  result.thresholds = ThresholdsOf(profile);

  Fit fit;
  for (const InstrRecord& record : llvm::make_filter_range(profile.records, HasCounts)) {
    const auto name = result.names.find(record.name);
    const bool is_named = name != result.names.end();
    const Function* body = is_named ? BodyOf(record, name->second, old_build) : nullptr;
    const bool fits_new = BodyOf(record, new_names.Find(record.name), new_build) != nullptr;
    if (body == nullptr) {
      (fits_new ? fit.only_new : is_named ? fit.differing : fit.missing).Add(record);
      result.others.push_back(&record);
      continue;
    }
    fit.fitting.Add(record);
    if (!fits_new) fit.only_old.Add(record);
    result.functions.push_back({body, &record,
                                FlowFromCounters(old_outline, *body, Graph(*body), record.counters),
                                instr::Weight(record) != 0});
  }
  result.fit = fit.Judge(profile.file, result.warnings);

  // The order of a profile's records depends on its format.
  llvm::sort(result.functions, [](const Measured& a, const Measured& b) {
    return std::tie(a.function, a.record->name) < std::tie(b.function, b.record->name);
  });
  for (const auto [position, each] : llvm::enumerate(result.functions)) {
    result.positions.try_emplace({each.function->name, each.function->hash}, position);
    for (const double count : each.flow.blocks)
      result.thresholds.hottest = std::max(result.thresholds.hottest, count);
  }
  return result;
}

}  // namespace cxxremap::estimate
