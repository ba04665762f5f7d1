#include "remap/formats/sample/samples.h"

#include <algorithm>

#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MathExtras.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

void AddCounts(const NamedCounts& counts, const SampleEdit& edit, NamedCounts& sum) {
  for (const auto& [name, count] : counts) AddSaturating(sum[edit.Name(name)], count);
}

void VisitInstances(const SampleName& name, const FunctionSamples& function,
                    absl::FunctionRef<void(const SampleName&, const FunctionSamples&)> visit) {
  visit(name, function);
  for (const auto& [site, callee] : function.inlined) VisitInstances(site.second, callee, visit);
}

absl::Status ChecksumConflict(const SampleName& name) {
  return absl::InvalidArgumentError("another input has a different pseudo-probe checksum for " +
                                    name.ToString() +
                                    ", so its body changed and its samples do not add up");
}

}  // namespace

uint64_t SampleName::Hash() const { return text.empty() ? hash : llvm::MD5Hash(text); }

std::string SampleName::ToString() const {
  return text.empty() ? std::to_string(hash) : std::string(text);
}

// Only the extended format can tell clang that its names lack the suffix.
Convention ConventionOf(const Samples& samples) {
  return samples.encoding == Samples::Encoding::kExtBinary && !samples.traits.uniq_suffixes
             ? Convention::kSamplesWithoutUniq
             : Convention::kSamples;
}

void AddSaturating(uint64_t& sum, uint64_t count) { sum = llvm::SaturatingAdd(sum, count); }

uint64_t OwnSamples(const FunctionSamples& function) {
  uint64_t own = function.total;
  for (const auto& [site, callee] : function.inlined) own -= std::min(own, callee.total);
  return own;
}

absl::Status AddFunction(const SampleName& name, const FunctionSamples& function,
                         const SampleEdit& edit, FunctionSamples& sum) {
  if (sum.checksum == 0) sum.checksum = function.checksum;
  if (function.checksum != 0 && function.checksum != sum.checksum) return ChecksumConflict(name);
  AddSaturating(sum.total, function.total);
  AddSaturating(sum.head, function.head);
  if (function.first_sampled - 1 < sum.first_sampled - 1) {  // Zero comes last.
    sum.first_sampled = function.first_sampled;
  }
  sum.attributes |= function.attributes;
  for (const auto& [place, line] : function.lines) {
    LineSamples& line_sum = sum.lines[edit.Place(name, place)];
    AddSaturating(line_sum.count, line.count);
    AddCounts(line.targets, edit, line_sum.targets);
  }
  for (const auto& [place, counts] : function.vtables) {
    AddCounts(counts, edit, sum.vtables[edit.Place(name, place)]);
  }
  for (const auto& [site, callee] : function.inlined) {
    RETURN_IF_ERROR(
        AddFunction(site.second, callee, edit,
                    sum.inlined[{edit.Place(name, site.first), edit.Name(site.second)}]));
  }
  sum.marked_flat = (sum.marked_flat || function.marked_flat) && sum.inlined.empty();
  return absl::OkStatus();
}

absl::Status AddFunctions(std::map<Context, FunctionSamples> functions, const SampleEdit& edit,
                          std::map<Context, FunctionSamples>& sum) {
  while (!functions.empty()) {
    const auto entry = functions.extract(functions.begin());
    Context context = entry.key();
    for (auto& frame : context) {
      if (&frame != &context.back()) frame.second = edit.Place(frame.first, frame.second);
      frame.first = edit.Name(frame.first);
    }
    RETURN_IF_ERROR(
        AddFunction(entry.key().back().first, entry.mapped(), edit, sum[std::move(context)]));
  }
  return absl::OkStatus();
}

void ForEachInstance(const Samples& samples,
                     absl::FunctionRef<void(const SampleName&, const FunctionSamples&)> visit) {
  for (const auto& [context, function] : samples.functions) {
    VisitInstances(context.back().first, function, visit);
  }
}

std::vector<const std::pair<const Context, FunctionSamples>*> HottestFirst(const Samples& samples) {
  std::vector<const std::pair<const Context, FunctionSamples>*> sorted;
  sorted.reserve(samples.functions.size());
  for (const auto& entry : samples.functions) sorted.push_back(&entry);
  std::sort(sorted.begin(), sorted.end(), [](const auto* a, const auto* b) {
    return std::tie(b->second.total, a->first) < std::tie(a->second.total, b->first);
  });
  return sorted;
}

std::vector<std::pair<SampleName, uint64_t>> HottestFirst(const NamedCounts& counts) {
  std::vector<std::pair<SampleName, uint64_t>> sorted(counts.begin(), counts.end());
  std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  return sorted;
}

namespace {

class SummaryBuilder : public llvm::ProfileSummaryBuilder {
 public:
  SummaryBuilder() : ProfileSummaryBuilder(DefaultCutoffs.vec()) {}

  void Add(const FunctionSamples& function) {
    ++NumFunctions;
    MaxFunctionCount = std::max(MaxFunctionCount, function.head);
    AddLines(function);
  }

  std::vector<uint64_t> Finish() {
    computeDetailedSummary();
    std::vector<uint64_t> figures = {TotalCount, MaxCount,     MaxFunctionCount,
                                     NumCounts,  NumFunctions, DetailedSummary.size()};
    for (const llvm::ProfileSummaryEntry& entry : DetailedSummary) {
      figures.insert(figures.end(), {entry.Cutoff, entry.MinCount, entry.NumCounts});
    }
    return figures;
  }

 private:
  void AddLines(const FunctionSamples& function) {
    for (const auto& [place, line] : function.lines) addCount(line.count);
    for (const auto& [site, callee] : function.inlined) {
      if ((callee.attributes & FunctionSamples::kDuplicatedIntoBase) == 0) AddLines(callee);
    }
  }
};

}  // namespace

std::vector<uint64_t> Summarize(const Samples& samples) {
  if (!samples.summary.empty()) return samples.summary;
  SummaryBuilder builder;
  if (!samples.traits.contexts) {
    for (const auto& [context, function] : samples.functions) builder.Add(function);
    return builder.Finish();
  }
  // Contexts spread a function's samples thin, so LLVM first adds them up. Like it, pass over a
  // context whose checksum is at odds with the others.
  std::map<SampleName, FunctionSamples> sums;
  for (const auto& [context, function] : samples.functions) {
    const SampleName& name = context.back().first;
    AddFunction(name, function, SampleEdit(), sums[name]).IgnoreError();
  }
  for (const auto& [name, function] : sums) builder.Add(function);
  return builder.Finish();
}

// A summary ends with its last cutoff, 99.9999%, the least count within that, and how many are.
SampleThresholds ThresholdsOf(const std::vector<uint64_t>& summary) {
  constexpr size_t kWithOneCutoff = 9;
  if (summary.size() < kWithOneCutoff) return {};
  return {summary.front(), summary[summary.size() - 2]};
}

}  // namespace cxxremap
