#include "remap/formats/sample/absolute_lines.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "remap/support/status.h"

namespace cxxremap {
namespace {

// The lowest line with samples. Line 0 counts only if it is alone, since it also stands for code
// that the compiler made up.
std::optional<uint32_t> FirstLine(const FunctionSamples& function) {
  std::optional<uint32_t> first;
  const auto consider = [&first](Location place) {
    if (!first || *first == 0 || (place.line != 0 && place.line < *first)) first = place.line;
  };
  for (const auto& line : function.lines) consider(line.first);
  for (const auto& callee : function.inlined) consider(callee.first.first);
  return first;
}

class RelativeLines : public SampleEdit {
 public:
  RelativeLines(DeclarationLineOf line_of, std::set<SampleName>& unknown)
      : line_of_(line_of), unknown_(unknown) {}

  Location Place(const SampleName& function, Location place) const override {
    const std::optional<uint32_t> start = line_of_(function.Hash());
    if (!start) unknown_.insert(function);
    return {(place.line - start.value_or(0)) & kMaxLineOffset, place.discriminator};
  }

 private:
  DeclarationLineOf line_of_;
  std::set<SampleName>& unknown_;
};

}  // namespace

// Most functions have samples in their first few lines, and few start in a file's first few.
bool LinesLookAbsolute(const Samples& samples) {
  constexpr uint32_t kFewLines = 5;
  // An offset this large is a negative one that has wrapped, which only relative lines have.
  constexpr uint32_t kNegative = 0xf000;
  // On its own, one function may just have a loop that lies some way down.
  constexpr uint32_t kManyLines = 30;
  if (samples.traits.probes) return false;
  size_t early = 0;
  size_t late = 0;
  uint32_t latest = 0;
  ForEachInstance(samples, [&](const SampleName&, const FunctionSamples& function) {
    const std::optional<uint32_t> first = FirstLine(function);
    if (!first) return;
    ++(*first <= kFewLines || *first >= kNegative ? early : late);
    latest = std::max(latest, *first);
  });
  return late > 0 && late >= 2 * early && (late > 1 || latest > kManyLines);
}

absl::StatusOr<std::set<SampleName>> SubtractDeclarationLines(DeclarationLineOf line_of,
                                                              Samples& samples) {
  std::set<SampleName> unknown;
  RETURN_IF_ERROR(AddFunctions(std::exchange(samples.functions, {}),
                               RelativeLines(line_of, unknown), samples.functions));
  return unknown;
}

}  // namespace cxxremap
