// Convert(), Check() and CompareWithBinary(). They check their arguments, and remap/job does the
// work.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cxxremap/convert.h"
#include "cxxremap/instr_compare.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/job/job.h"
#include "remap/job/strict.h"
#include "remap/report/report.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

void WriteAs(CheckReport::Format format, const Report& report, llvm::raw_ostream& out) {
  if (format == CheckReport::Format::kText) return WriteTextReport(report, out);
  (format == CheckReport::Format::kJson ? WriteJsonReport : WriteHtmlReport)(report, out);
}

}  // namespace

absl::StatusOr<Conversion> Convert(const std::vector<std::string>& profiles,
                                   const std::string& output, const ConvertOptions& options) {
  if ((options.infer || options.absolute_lines) && options.to.empty()) {
    return absl::InvalidArgumentError("inferring rules or lines needs the files of the new build");
  }
  return RunConvert(profiles, output, options);
}

struct CheckReport::State : FinishedCheck {};

absl::StatusOr<CheckReport> Check(const std::string& profile, const CheckOptions& options) {
  if (options.to.empty())
    return absl::InvalidArgumentError("a check needs the files of the new build");
  for (const std::optional<double>& minimum :
       {options.min_weight, options.min_weight_with_estimates}) {
    if (minimum && !(*minimum >= 0 && *minimum <= 100)) {
      return absl::InvalidArgumentError("a minimum weight is a number from 0 to 100");
    }
  }
  ASSIGN_OR_RETURN(FinishedCheck check, RunCheck(profile, options));
  return CheckReport(std::make_shared<CheckReport::State>(CheckReport::State{std::move(check)}));
}

double CheckReport::fit_percent() const { return state_->report.tally.FitBasisPoints() / 100.0; }

double CheckReport::percent_with_estimates() const {
  return state_->report.tally.UsableBasisPoints() / 100.0;
}

std::optional<double> CheckReport::guessed_percent() const {
  const estimate::Estimates* estimates = state_->report.estimates;
  if (estimates == nullptr) return std::nullopt;
  return TrustShares::Of(estimates->trust.total).guessed / 100.0;
}

bool CheckReport::bodies_compared() const { return !state_->report.by_names_alone; }

bool CheckReport::passed() const {
  const Report& report = state_->report;
  const auto holds = [](const auto& gate) { return !gate || gate->passed; };
  return holds(report.gate) && holds(report.gate_with_estimates) && holds(report.gate_on_guesses) &&
         holds(report.strict);
}

std::string CheckReport::ToString(Format format) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  WriteAs(format, state_->report, out);
  return text;
}

absl::Status CheckReport::Write(Format format, const std::string& path) const {
  return StreamOutput(path, [&](llvm::raw_ostream& out) { WriteAs(format, state_->report, out); });
}

absl::StatusOr<InstrComparison> CompareWithBinary(std::string_view profile, std::string_view binary,
                                                  const Rules& rules, size_t max_described) {
  ASSIGN_OR_RETURN(const auto opened, OpenInstrProfile(Input::FromBytes(profile, "<profile>")));
  ASSIGN_OR_RETURN(const Symbols symbols, ReadSymbols(Input::FromBytes(binary, "<binary>")));
  if (symbols.records.empty() || symbols.profile != nullptr) {
    return FileError("<binary>",
                     "not instrumented; pass the build that was made with -fprofile-generate");
  }
  const NewBuild build(rules, {&symbols, 1}, ProfileStyle::Of(*opened));
  const Resolution resolution = Resolver(rules).Resolve(OldNames(*opened), &build);
  return CompareWithRecords(*opened, resolution, {&symbols, 1}, max_described);
}

}  // namespace cxxremap
