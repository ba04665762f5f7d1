#include "remap/formats/sample/summary.h"

#include <algorithm>

#include "llvm/ProfileData/ProfileCommon.h"

namespace cxxremap {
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

}  // namespace cxxremap
