#include "remap/job/build_report.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "cxxremap/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "remap/estimate/evidence/measure.h"
#include "remap/formats/instr/instr_profile.h"
#include "remap/formats/open.h"
#include "remap/job/estimation.h"
#include "remap/job/sample_estimation.h"
#include "remap/names/itanium/spelling.h"
#include "remap/names/profile_name.h"
#include "remap/outline/outline_file.h"
#include "remap/report/module_report.h"
#include "remap/report/words.h"
#include "remap/support/status.h"
#include "remap/symbols/embedded.h"

namespace cxxremap {
namespace {

using estimate::Work;
using outline::Id;
using outline::Outline;
using outline::Unit;

constexpr double kBytesPerInstruction = 4;

// A profile, laid over the outline of the build that made it.
struct ProfiledBuild {
  absl::Status Read(const Input& profile_file, const Input& outline_file) {
    ASSIGN_OR_RETURN(Outline whole, outline::ReadOutline(outline_file));
    ASSIGN_OR_RETURN(profile, OpenProfile(profile_file));
    const bool has_samples = profile->kind() == ProfileKind::kSample;
    outline = (has_samples ? outline::ForSamples : outline::ForCounters)(
        std::make_shared<const Outline>(std::move(whole)));
    if (has_samples) return MeasureSamples(static_cast<const SampleProfile&>(*profile));
    if (!CanBeEstimated(*profile)) {
      return FileError(
          profile_file.name(),
          "has neither samples nor counts of -fprofile-generate, which are what an outline serves");
    }
    CombinedRecords(*profile);
    ASSIGN_OR_RETURN(measurement, estimate::Measure(InstrData(*profile), *outline, *outline));
    return measurement.fit;
  }

  absl::Status MeasureSamples(const SampleProfile& samples) {
    SampleEstimation estimation(outline, outline);
    estimation.Add(samples);
    estimation.Compare(Rules(), samples.convention());
    RETURN_IF_ERROR(estimation.IsOfOldBuild(samples).status());
    estimation.Count(samples, /*moved=*/nullptr);
    for (const auto& [definition, record] : estimation.work()) {
      if (definition != nullptr) sampled_work[definition->symbol] += record.work.total();
    }
    return absl::OkStatus();
  }

  double WorkOf(const outline::Function& function) const {
    if (profile->kind() == ProfileKind::kSample) {
      const auto found = sampled_work.find(outline->SymbolOf(function));
      return found != sampled_work.end() ? found->second : 0;
    }
    const estimate::Measured* measured = measurement.Of(function);
    if (measured == nullptr) return 0;
    double work = 0;
    for (const auto [block, count] : llvm::zip(measured->function->blocks, measured->flow.blocks))
      work += estimate::WorkOf(block, count, measurement.thresholds);
    return work;
  }

  std::shared_ptr<const Outline> outline;
  std::unique_ptr<Profile> profile;
  estimate::Measurement measurement;
  absl::flat_hash_map<Id, double> sampled_work;  // By symbol.
};

// Without what later passes append, as in "f.cold" and "f.llvm.123".
std::string_view PlainSymbol(std::string_view symbol) { return symbol.substr(0, symbol.find('.')); }

class Reporter {
 public:
  explicit Reporter(const ProfiledBuild& old_build) : old_(old_build) {
    for (const std::string& text : old_.outline->strings) symbols_.emplace(NameHash(text), text);
    for (const Unit& unit : old_.outline->units)
      old_units_.emplace(ModuleReport::KeyOf(*old_.outline, unit), unit.source);
  }

  absl::Status AddFile(const Input& file) {
    ASSIGN_OR_RETURN(CompiledCode code, ReadCompiledCode(file, kReportSection));
    // Some tools that strip the symbols take the reports too, and all would then seem unchanged.
    if (code.functions.empty() && code.sources.empty())
      return FileError(file.name(), "has no symbols; give the file as it was before `strip`");
    for (const Input& bytes : code.embedded) {
      ASSIGN_OR_RETURN(const ModuleReport module, ModuleReport::Decode(bytes));
      RETURN_IF_ERROR(AddModule(module, file));
    }
    for (const std::string& source : code.sources) sources_.insert(source);
    for (CompiledCode::Function& function : code.functions) {
      for (const std::string& symbol : function.symbols) {
        for (const std::string_view each : {std::string_view(symbol), PlainSymbol(symbol)})
          compiled_.try_emplace(NameHash(each), Compiled{Keep(each), function.bytes});
      }
      all_functions_.push_back(std::move(function));
    }
    return absl::OkStatus();
  }

  BuildReport Finish() && {
    report_.warnings = old_.measurement.warnings;
    AddUnchangedSources();
    WarnOfUnknownCode();
    AddCallsBetweenModules();
    for (const auto& [key, function] : functions_)
      report_.trust.Add(NameOf(function), function.work);
    report_.trust.Sort();
    report_.storage = std::move(names_);
    return std::move(report_);
  }

 private:
  struct Compiled {
    std::string_view symbol;
    uint64_t bytes = 0;
  };

  std::string_view Keep(std::string_view name) { return names_->insert(name).first->getKey(); }

  absl::Status AddModule(const ModuleReport& module, const Input& file) {
    for (const uint64_t key : module.old_units) {
      if (!old_units_.contains(key))
        return FileError(file.name(), "was built with another outline than that of --from");
      replaced_.insert(key);
    }
    // A static library may be given beside the program that has its code.
    if (!modules_.insert(module.Encode()).second) return absl::OkStatus();
    ++report_.repaired_sources;
    for (const ModuleReport::Function& function : module.functions) {
      // Each module that has an inline function sees only its own new calls to it.
      ModuleReport::Function& known = functions_[{function.name, function.body_hash}];
      if (function.work.total() >= known.work.total()) known = function;
      if (!module.old_units.empty())
        old_sources_.emplace(function.symbol, old_units_.at(module.old_units.front()));
      repaired_names_.insert(function.name);
      repaired_symbols_.insert(function.symbol);
    }
    for (const auto& [symbol, calls] : module.new_calls) new_calls_[symbol] += calls;
    return absl::OkStatus();
  }

  // The files may be only some of the build's, and a source may have been deleted. If it was split,
  // its functions are there, but repaired modules have them.
  bool IsInFiles(const Unit& unit) const {
    const Outline& outline = *old_.outline;
    const std::string_view source = BaseName(outline.strings[unit.source]);
    bool is_there = sources_.contains(source);
    for (const Id id : unit.functions) {
      const outline::Function& function = outline.functions[id];
      const outline::Subprogram& subprogram = outline.subprograms[function.subprogram];
      const outline::File& file = outline.files[outline.lines[subprogram.line].file];
      if (outline.strings[file.path] != source) continue;
      if (repaired_names_.contains(NameHash(outline.NameOf(function)))) return false;
      is_there |= compiled_.contains(NameHash(outline.strings[subprogram.symbol]));
    }
    return is_there;
  }

  void AddUnchangedSources() {
    const Outline& outline = *old_.outline;
    std::vector<std::pair<double, std::string_view>> missing;  // Those that did any work.
    for (const Unit& unit : outline.units) {
      if (replaced_.contains(ModuleReport::KeyOf(outline, unit))) continue;
      if (!IsInFiles(unit)) {
        double work = 0;
        for (const Id id : unit.functions) work += old_.WorkOf(outline.functions[id]);
        if (work > 0) missing.emplace_back(work, outline.strings[unit.source]);
        continue;
      }
      ++report_.unchanged_sources;
      for (const Id id : unit.functions) {
        const outline::Function& function = outline.functions[id];
        const uint64_t name = NameHash(outline.NameOf(function));
        if (repaired_names_.contains(name)) continue;
        functions_[{name, function.hash}] = {name,
                                             NameHash(outline.strings[outline.SymbolOf(function)]),
                                             function.hash,
                                             /*is_new=*/false,
                                             /*calls=*/0,
                                             {old_.WorkOf(function)}};
      }
    }
    if (missing.empty()) return;
    report_.warnings.push_back(absl::StrFormat(
        "these files lack %s that the profile saw at work, such as %s; if that is in a shared "
        "library, give the library too",
        Plural(missing.size(), "source"),
        Printable(std::max_element(missing.begin(), missing.end())->second)));
  }

  void WarnOfUnknownCode() {
    const auto is_known = [&](std::string_view symbol) {
      // The others that start with an underscore are the compiler's and the C library's.
      if (symbol.substr(0, 1) == "_" && symbol.substr(0, 2) != "_Z") return true;
      return llvm::any_of(std::array{NameHash(symbol), NameHash(PlainSymbol(symbol))},
                          [&](uint64_t hash) {
                            return symbols_.contains(hash) || repaired_symbols_.contains(hash);
                          });
    };
    size_t count = 0;
    const CompiledCode::Function* largest = nullptr;
    for (const CompiledCode::Function& function : all_functions_) {
      if (llvm::any_of(function.symbols, is_known)) continue;
      if (count++ == 0 || function.bytes > largest->bytes) largest = &function;
    }
    if (largest == nullptr) return;
    report_.warnings.push_back(absl::StrFormat(
        "nothing is known of %s, such as %s; that is right for a new source or a prebuilt library, "
        "but otherwise it was compiled without the flags of `cxxremap flags --from`",
        Plural(count, "function"), Printable(CxxSpelling(largest->symbols.front(), 160), 160)));
  }

  // No compile saw both ends of these calls. If the callee is new or did no work, then all that it
  // does now is guessed. Its own module's estimate says how much that is for each call. Without
  // one, each of its instructions is taken to run once.
  void AddCallsBetweenModules() {
    absl::flat_hash_map<uint64_t, ModuleReport::Function*> by_symbol;
    for (auto& [key, function] : functions_) by_symbol.emplace(function.symbol, &function);
    for (const auto& [symbol, calls] : new_calls_) {
      const auto found = by_symbol.find(symbol);
      ModuleReport::Function* callee = found != by_symbol.end() ? found->second : nullptr;
      if (callee != nullptr && !callee->is_new && callee->work.total() > 0) continue;
      double work_per_call = 0;
      if (callee != nullptr && callee->calls > 0)
        work_per_call = callee->work.total() / callee->calls;
      if (const auto code = compiled_.find(symbol); code != compiled_.end() && work_per_call == 0)
        work_per_call = static_cast<double>(code->second.bytes) / kBytesPerInstruction;
      if (work_per_call == 0 || calls <= old_.measurement.thresholds.cold) continue;
      if (callee == nullptr) (callee = &functions_[{symbol, 0}])->symbol = symbol;
      callee->work.guessed += calls * work_per_call;
    }
  }

  std::string_view NameOf(const ModuleReport::Function& function) {
    if (function.work.carried + function.work.guessed == 0) return "";  // It will not be listed.
    if (const auto found = symbols_.find(function.symbol); found != symbols_.end())
      return Keep(found->second);
    if (const auto found = compiled_.find(function.symbol); found != compiled_.end())
      return found->second.symbol;
    const auto source = old_sources_.find(function.symbol);
    if (source == old_sources_.end()) return "a new function that was inlined";
    return Keep("a new function that was inlined, in " + old_.outline->strings[source->second]);
  }

  const ProfiledBuild& old_;
  absl::flat_hash_map<uint64_t, std::string_view> symbols_;  // The old outline's, by hash.
  absl::flat_hash_map<uint64_t, Id> old_units_;              // The source of each, by its key.

  // What the files have.
  std::vector<CompiledCode::Function> all_functions_;
  absl::flat_hash_map<uint64_t, Compiled> compiled_;  // By the hash of each symbol.
  llvm::StringSet<> sources_;

  // What their reports say.
  llvm::StringSet<> modules_;
  absl::flat_hash_set<uint64_t> replaced_;
  absl::flat_hash_set<uint64_t> repaired_names_;
  absl::flat_hash_set<uint64_t> repaired_symbols_;
  absl::flat_hash_map<uint64_t, Id> old_sources_;  // By symbol: what a module with it used to be.
  std::map<uint64_t, double> new_calls_;

  std::map<std::pair<uint64_t, uint64_t>, ModuleReport::Function> functions_;  // By name and body.
  std::shared_ptr<llvm::StringSet<>> names_ = std::make_shared<llvm::StringSet<>>();
  BuildReport report_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> CheckOutlineFits(const Input& profile,
                                                          const Input& outline) {
  ProfiledBuild old_build;
  RETURN_IF_ERROR(old_build.Read(profile, outline));
  return old_build.measurement.warnings;
}

absl::StatusOr<BuildReport> ReportOnBuild(const Input& profile, const Input& outline,
                                          const std::vector<Input>& build) {
  ProfiledBuild old_build;
  RETURN_IF_ERROR(old_build.Read(profile, outline));
  Reporter reporter(old_build);
  for (const Input& file : build) RETURN_IF_ERROR(reporter.AddFile(file));
  BuildReport report = std::move(reporter).Finish();
  if (report.unchanged_sources + report.repaired_sources == 0)
    return FileError(build.front().name(), "has none of the sources of " + outline.name());
  return report;
}

}  // namespace cxxremap
