// Gives the same random profiles, rules and names to every way into the resolver. Each must give
// each function its own record and target, and so they agree. LLVM writes what goes in, and reads
// what comes out.

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "cxxremap/convert.h"
#include "cxxremap/index.h"
#include "cxxremap/instr_reader.h"
#include "cxxremap/sample_reader.h"
#include "gtest/gtest.h"
#include "remap/api/lazy_profile.h"
#include "remap/api/module_repair.h"
#include "remap/formats/instr/instr_index.h"
#include "remap/formats/sample/sample_index.h"
#include "remap/outline/outline_file.h"
#include "remap/outline/test_outline.h"
#include "tests/agreement/llvm_profiles.h"
#include "tests/agreement/random_change.h"

namespace cxxremap {
namespace {

// For a longer run: --test_env=SEEDS=2000.
uint32_t Seeds() {
  const char* const given = std::getenv("SEEDS");
  return given != nullptr ? std::stoul(given) : 40;
}

// An outline in which each function is one line of its own, with its indirect call if it has one.
outline::Outline OutlineOf(const ModelProgram& program) {
  std::map<std::string, std::vector<outline::TestFunction>> files;
  std::set<std::string, std::less<>> callers;
  for (const auto& [id, function] : program) {
    const std::string line = absl::StrCat("work", id, " body", id, "_", function.body_hash);
    files[function.file].push_back({function.IrName(), {{line}}, function.body_hash});
    if (program.count(function.callee) != 0) callers.insert(function.IrName());
  }
  std::vector<outline::TestUnit> units;
  units.reserve(files.size());
  for (const auto& [file, functions] : files) units.push_back({file, functions});
  outline::Outline made = outline::MakeTestOutline(units);
  for (outline::Unit& unit : made.units) unit.clang_version = 19;  // It puts ";" after a file.
  for (outline::Function& function : made.functions) {
    if (callers.count(made.NameOf(function)) == 0) continue;
    function.sites[InstrRecord::kCallTargets] = {{0, function.blocks[0].instructions[0].location}};
  }
  return made;
}

std::string WriteOutline(const std::string& name, const ModelProgram& program) {
  return WriteTempFile(name, outline::EncodeOutline(OutlineOf(program)));
}

// How much a way in is told of the new build.
enum class Sees : uint8_t { kWholeBuild, kOneModule, kOneFunction, kNothing };

class Agreement : public testing::TestWithParam<Format> {
 protected:
  bool IsIndexed() const { return GetParam() == Format::kIndexed; }
  std::string NameOf(const ModelFunction& f) const { return NameIn(GetParam(), f); }

  std::string WriteList(const std::string& name, const ModelProgram& program) const {
    std::string list;
    for (const auto& [id, function] : program) absl::StrAppend(&list, NameOf(function), "\n");
    return WriteTempFile(name, list);
  }

  // Calls `test` for each seed, with the members below set, until one fails.
  void ForEachSeed(absl::FunctionRef<void()> test) {
    for (uint32_t seed = 0; seed < Seeds() && !HasFailure(); ++seed) {
      change_ = std::make_unique<RandomChange>(seed, /*like_named_statics=*/IsIndexed());
      SCOPED_TRACE(absl::StrCat("seed ", seed, ", with the rules:\n", change_->rules));
      rules_ = *Rules::Parse(change_->rules, "rules");
      profile_ = WriteWithLlvm(GetParam(), "profile", change_->profiled);
      names_.clear();
      for (const auto& [id, function] : change_->built) names_.push_back(function.IrName());
      test();
    }
  }

  // A profile of the new build has its bodies too.
  std::string WriteNewBuild() const {
    return IsIndexed() ? WriteWithLlvm(GetParam(), "new", change_->built)
                       : WriteList("new", change_->built);
  }

  bool HasRecord(int id) const {
    const auto old = change_->profiled.find(id);
    const auto now = change_->built.find(id);
    return old != change_->profiled.end() && now != change_->built.end() &&
           (!IsIndexed() || old->second.body_hash == now->second.body_hash);
  }

  bool CannotTell(const ModelFunction& function, Sees sees) const {
    if (function.needs_whole_build && sees != Sees::kWholeBuild) return true;
    return function.is_unsettled && (sees == Sees::kNothing || GetParam() == Format::kMd5Samples);
  }

  // The exceptions are those that docs/plugin.md lists.
  void Expect(int id, const Answer& answer, Sees sees) const {
    const ModelFunction& function = change_->built.at(id);
    SCOPED_TRACE(function.IrName());
    if (CannotTell(function, sees)) return;
    ASSERT_EQ(answer.count, HasRecord(id) ? static_cast<uint64_t>(id) : 0U);
    if (answer.count == 0) return;

    const auto callee = change_->built.find(function.callee);
    if (callee == change_->built.end()) {
      if (sees != Sees::kWholeBuild && GetParam() == Format::kMd5Samples) return;
      for (const auto& [other, each] : change_->built) {
        EXPECT_NE(answer.target, NameHash(NameOf(each))) << "calls " << each.IrName();
      }
      return;
    }
    const bool sees_callee = sees == Sees::kWholeBuild || callee->first == id ||
                             (sees == Sees::kOneModule && callee->second.file == function.file);
    const bool is_bare_hash = GetParam() == Format::kMd5Samples && sees != Sees::kNothing;
    if (CannotTell(callee->second, sees)) return;
    if (!sees_callee && (callee->second.is_unsettled || is_bare_hash)) return;
    EXPECT_EQ(answer.target, NameHash(NameOf(callee->second)))
        << "should call " << callee->second.IrName();
  }

  void ExpectConversion(const ConvertOptions& options, Sees sees) const {
    const std::string output = WriteTempFile("converted", "");
    ASSERT_EQ(Convert({profile_}, output, options).status(), absl::OkStatus());
    for (const auto& [id, function] : change_->built)
      Expect(id, ReadWithLlvm(GetParam(), output, function), sees);
  }

  template <typename... NewNames>
  void ExpectReader(Sees sees, const NewNames&... new_names) const {
    if (IsIndexed()) {
      const absl::StatusOr<InstrReader> reader = InstrReader::Open(profile_, rules_, new_names...);
      ASSERT_EQ(reader.status(), absl::OkStatus());
      for (const auto& [id, function] : change_->built) {
        Expect(id, AnswerOf(reader->Find(function.IrName(), function.body_hash)), sees);
      }
      return;
    }
    const absl::StatusOr<SampleReader> reader = SampleReader::Open(profile_, rules_, new_names...);
    ASSERT_EQ(reader.status(), absl::OkStatus());
    for (const auto& [id, function] : change_->built) {
      Expect(id, AnswerOf(reader->Find(function.IrName())), sees);
    }
  }

  std::unique_ptr<RandomChange> change_;
  Rules rules_;
  std::string profile_;
  std::vector<std::string> names_;

 private:
  static Answer AnswerOf(const InstrLookup& found) {
    if (found.record == nullptr) return {};
    const std::vector<ValueSite>& sites = found.record->value_sites[InstrRecord::kCallTargets];
    return {found.record->counters.at(0), sites.empty() ? 0 : sites[0].at(0).value};
  }

  static Answer AnswerOf(const SampleLookup& found) {
    if (found.records.empty()) return {};
    const std::vector<SampleRecord::Target>& targets = found.records[0].lines.at(0).call_targets;
    return {found.records[0].total_samples, targets.empty() ? 0 : targets[0].symbol.hash};
  }
};

TEST_P(Agreement, Convert) {
  ForEachSeed([&] {
    ConvertOptions options;
    options.rules = rules_;
    options.to = {WriteNewBuild()};
    ExpectConversion(options, Sees::kWholeBuild);
  });
}

TEST_P(Agreement, ConvertWithoutTheNewBuild) {
  ForEachSeed([&] {
    ConvertOptions options;
    options.rules = rules_;
    options.from = {WriteList("old", change_->profiled)};
    ExpectConversion(options, Sees::kNothing);
  });
}

// Outlines serve only instrumentation profiles.
class AgreementWithOutlines : public Agreement {};

// A changed or new function may get an estimate. Every other one must keep what was measured.
TEST_P(AgreementWithOutlines, Convert) {
  ForEachSeed([&] {
    ConvertOptions options;
    options.rules = rules_;
    options.from = {WriteOutline("old.outline", change_->profiled)};
    options.to = {WriteOutline("new.outline", change_->built)};
    const std::string output = WriteTempFile("converted", "");
    const absl::StatusOr<Conversion> conversion = Convert({profile_}, output, options);
    ASSERT_EQ(conversion.status(), absl::OkStatus());
    ASSERT_TRUE(conversion->guessed_percent.has_value()) << "the outlines were not used";
    for (const auto& [id, function] : change_->built) {
      if (HasRecord(id)) Expect(id, ReadWithLlvm(GetParam(), output, function), Sees::kWholeBuild);
    }
  });
}

TEST_P(AgreementWithOutlines, Plugin) {
  int repaired = 0;
  ForEachSeed([&] {
    const LazyProfile profile(*OpenInstrIndex(*Input::Read(profile_)), rules_);
    outline::OutlineFile old_build =
        *outline::OutlineFile::Open(*Input::Read(WriteOutline("old.outline", change_->profiled)));
    std::map<std::string, ModelProgram> modules;
    for (const auto& [id, function] : change_->built) modules[function.file].emplace(id, function);
    for (const auto& [file, functions] : modules) {
      const auto now = std::make_shared<outline::Outline>(OutlineOf(functions));
      LazyProfile::Module names;
      for (auto [function, each] : llvm::zip(llvm::drop_begin(now->functions), functions)) {
        names.defined.push_back(now->NameOf(function));
        if (change_->built.count(each.second.callee) != 0)
          function.sites[InstrRecord::kCallTargets].resize(1);
      }
      ModuleRepair repair("profile");
      const absl::StatusOr<bool> is_repaired = repair.Run(profile, old_build, names, now, {});
      ASSERT_EQ(is_repaired.status(), absl::OkStatus());
      if (!*is_repaired) continue;
      ++repaired;
      const std::string path = WriteTempFile("excerpt", *repair.profile().Encode({}));
      for (const auto& [id, function] : functions) {
        if (HasRecord(id)) Expect(id, ReadWithLlvm(GetParam(), path, function), Sees::kOneModule);
      }
    }
  });
  EXPECT_GT(repaired, 0);
}

TEST_P(Agreement, Check) {
  ForEachSeed([&] {
    CheckOptions options;
    options.rules = rules_;
    options.to = {WriteNewBuild()};
    options.from = {WriteList("old", change_->profiled)};
    const absl::StatusOr<CheckReport> report = Check(profile_, options);
    ASSERT_EQ(report.status(), absl::OkStatus());
    int fits = 0;
    int total = 0;
    for (const auto& [id, function] : change_->profiled) {
      fits += HasRecord(id) ? id : 0;
      total += id;
    }
    EXPECT_NEAR(report->fit_percent(), 100.0 * fits / total, 0.01);
  });
}

TEST_P(Agreement, ReaderWithNewNames) {
  ForEachSeed([&] {
    ExpectReader(Sees::kWholeBuild, std::vector<std::string_view>(names_.begin(), names_.end()));
  });
}

TEST_P(Agreement, LazyReader) {
  ForEachSeed([&] { ExpectReader(Sees::kOneFunction); });
}

TEST_P(Agreement, Plugin) {
  ForEachSeed([&] {
    const Input input = *Input::Read(profile_);
    const LazyProfile profile(*(IsIndexed() ? OpenInstrIndex(input) : OpenSampleIndex(input)),
                              rules_);
    std::map<std::string, std::map<int, std::string>> modules;
    for (const auto& [id, function] : change_->built)
      modules[function.file][id] = function.IrName();
    for (const auto& [file, functions] : modules) {
      LazyProfile::Module module;
      for (const auto& [id, name] : functions) module.defined.push_back(name);
      const auto excerpt = profile.Read(module);
      ASSERT_EQ(excerpt.status(), absl::OkStatus());
      const std::string path = WriteTempFile("excerpt", *(*excerpt)->profile().Encode({}));
      for (const auto& [id, name] : functions) {
        Expect(id, ReadWithLlvm(GetParam(), path, change_->built.at(id)), Sees::kOneModule);
      }
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Indexed, Agreement, testing::Values(Format::kIndexed));
INSTANTIATE_TEST_SUITE_P(Indexed, AgreementWithOutlines, testing::Values(Format::kIndexed));
INSTANTIATE_TEST_SUITE_P(Samples, Agreement, testing::Values(Format::kSamples));
INSTANTIATE_TEST_SUITE_P(Md5Samples, Agreement, testing::Values(Format::kMd5Samples));

}  // namespace
}  // namespace cxxremap
