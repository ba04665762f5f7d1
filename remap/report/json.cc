// docs/report.schema.json describes what this writes.

#include <algorithm>
#include <string>

#include "llvm/Support/JSON.h"
#include "remap/names/itanium/spelling.h"
#include "remap/report/report.h"
#include "remap/report/summary.h"
#include "remap/report/words.h"

namespace cxxremap {
namespace {

// Goes up only if a field is removed or changes its meaning.
constexpr int kSchemaVersion = 1;

std::string Key(std::string_view label) {
  std::string key(label);
  std::replace(key.begin(), key.end(), ' ', '_');
  return key;
}

class JsonWriter {
 public:
  JsonWriter(const Report& report, llvm::raw_ostream& out) : report_(report), json_(out, 2) {}

  void Write() {
    json_.object([&] {
      json_.attribute("schema_version", kSchemaVersion);
      json_.attribute("profile", Printable(report_.profile));
      Strings("new_build", report_.new_build);
      Number("fit_percent", Percent(report_.tally.FitBasisPoints()));
      if (report_.estimates != nullptr) {
        Number("percent_with_estimates", Percent(report_.tally.UsableBasisPoints()));
        json_.attributeObject("new_work", [&] { TrustFields(report_.estimates->trust); });
      }
      json_.attribute("by_names_alone", report_.by_names_alone);
      for (const Role role : kRoles) Outcomes(role);
      Objects("losses", report_.losses, [&](const Loss& loss) { LossFields(loss); });
      json_.attributeObject("without_record", [&] { UnprofiledFields(report_.unprofiled); });
      Objects("rules", report_.rules, [&](const RuleGain& rule) {
        json_.attribute("location", Printable(rule.location));
        json_.attribute("rule", Printable(rule.text));
        AmountFields(rule.amount, report_.total());
      });
      Strings("notes", report_.notes);
      Verdicts();
    });
  }

  // The fields that it shares with a Report have the same keys.
  void Write(const BuildReport& build, const std::optional<Gate>& gate_on_guesses) {
    json_.object([&] {
      json_.attribute("schema_version", kSchemaVersion);
      json_.attribute("unchanged_sources", build.unchanged_sources);
      json_.attribute("repaired_sources", build.repaired_sources);
      json_.attributeObject("new_work", [&] { TrustFields(build.trust); });
      Strings("notes", build.warnings);
      Verdict("max_guessed", gate_on_guesses);
    });
  }

 private:
  // A weight can be wider than any number that llvm::json has.
  void Number(llvm::StringRef key, const std::string& digits) {
    json_.attributeBegin(key);
    json_.rawValue(digits);
    json_.attributeEnd();
  }

  void Strings(llvm::StringRef key, const std::vector<std::string>& strings) {
    json_.attributeArray(key, [&] {
      for (const std::string& each : strings) json_.value(Printable(each));
    });
  }

  template <typename T, typename Fields>
  void Objects(llvm::StringRef key, const std::vector<T>& items, const Fields& fields) {
    json_.attributeArray(key, [&] {
      for (const T& item : items) json_.object([&] { fields(item); });
    });
  }

  void AmountFields(const Amount& amount, const Amount& total) {
    json_.attribute("count", amount.count);
    Number("weight", Decimal(amount.weight));
    Number("percent", Percent(BasisPoints(amount, total)));
  }

  void Outcomes(Role role) {
    const Amount total = report_.tally.Total(role);
    json_.attributeObject(Key(RoleLabel(role)), [&] {
      for (const RecordOutcome outcome :
           PossibleOutcomes(/*has_new_build=*/true, report_.estimates != nullptr)) {
        json_.attributeObject(Key(OutcomeLabel(outcome)),
                              [&] { AmountFields(report_.tally.Of(role, outcome), total); });
      }
      json_.attributeObject("total", [&] { AmountFields(total, total); });
    });
  }

  void NameFields(std::string_view name, const std::string& spelling) {
    json_.attribute("name", Printable(name));
    json_.attribute("spelling", Printable(spelling));
  }

  void LossFields(const Loss& loss) {
    json_.attribute("outcome", Key(OutcomeLabel(loss.outcome)));
    json_.attribute("scope", Printable(loss.scope));
    json_.attribute("scope_is_gone", loss.gone);
    AmountFields(loss.amount, report_.total());
    Objects("hottest", loss.hottest, [&](const Finding& finding) {
      NameFields(finding.old_name, OldSpelling(finding));
      Number("weight", Decimal(finding.weight));
    });
    if (loss.nearest.empty()) return;
    json_.attributeObject("nearest", [&] { NameFields(loss.nearest, CxxSpelling(loss.nearest)); });
  }

  void UnprofiledFields(const Unprofiled& unprofiled) {
    json_.attribute("count", unprofiled.count);
    json_.attribute("of", unprofiled.of);
    Objects("first", unprofiled.listed, [&](const Unprofiled::Function& function) {
      NameFields(function.name, CxxSpelling(function.name));
      if (!function.beside.empty()) json_.attribute("beside", Printable(function.beside));
    });
  }

  void TrustFields(const estimate::Trust& trust) {
    constexpr size_t kFunctionsListed = 100;
    const TrustShares shares = TrustShares::Of(trust.total);
    Number("measured_percent", Percent(shares.measured));
    Number("carried_percent", Percent(shares.carried));
    Number("guessed_percent", Percent(shares.guessed));
    json_.attribute("unknown_functions", trust.unknown_functions);
    json_.attribute("unknown_instructions", trust.total.unknown_instructions);
    const auto listed = llvm::ArrayRef(trust.functions).take_front(kFunctionsListed).vec();
    Objects("most_guessed", listed, [&](const estimate::Trust::Function& function) {
      NameFields(function.name, CxxSpelling(function.name));
      Number("carried_percent", Percent(BasisPointsOf(function.work.carried, trust)));
      Number("guessed_percent", Percent(BasisPointsOf(function.work.guessed, trust)));
      json_.attribute("unknown_instructions", function.work.unknown_instructions);
    });
  }

  void Verdict(llvm::StringRef key, const std::optional<Gate>& gate) {
    if (!gate) return;
    json_.attributeObject(key, [&] {
      json_.attribute("percent", gate->percent);
      json_.attribute("passed", gate->passed);
    });
  }

  void Verdicts() {
    Verdict("min_weight", report_.gate);
    Verdict("min_weight_with_estimates", report_.gate_with_estimates);
    Verdict("max_guessed", report_.gate_on_guesses);
    if (report_.strict) {
      json_.attributeObject("strict", [&] {
        json_.attribute("passed", report_.strict->passed);
        Strings("differences", report_.strict->differences);
      });
    }
  }

  const Report& report_;
  llvm::json::OStream json_;
};

}  // namespace

void WriteJsonBuildReport(const BuildReport& report, const std::optional<Gate>& gate_on_guesses,
                          llvm::raw_ostream& out) {
  JsonWriter(Report(), out).Write(report, gate_on_guesses);
  out << "\n";
}

void WriteJsonReport(const Report& report, llvm::raw_ostream& out) {
  JsonWriter(report, out).Write();
  out << "\n";
}

}  // namespace cxxremap
