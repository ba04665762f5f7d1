// What a job tells the user besides its figures: warnings about the rules, and notes.

#include <algorithm>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/job/job.h"
#include "remap/names/rust/rust_name.h"
#include "remap/report/words.h"

namespace cxxremap {
namespace {

// Why the functions of one file of the new build cannot be compared with the profile's.
std::string WhyNoBodies(const Symbols& file, const ProfileStyle& style) {
  const auto has = [&](bool context_sensitive) {
    return llvm::any_of(file.body_hashes, [&](const BodyHash& body) {
      return HashKindOf(file, body.hash, style.convention) ==
             HashKindOf(style.convention, context_sensitive);
    });
  };
  if (has(false)) return "";
  if (has(true) || (file.level && IsInstrumentation(style.convention))) {
    return " is instrumented in another way than the profile's build was";
  }
  return " has no control-flow hashes for this kind of profile";
}

// rustc writes the same kind of profile, but has no compile commands that `outline` can run.
bool IsBuiltByClang(const NewBuild& build) {
  const auto is_rust = [](const NewName& each) { return RustName::Parse(each.name).has_value(); };
  return 2 * static_cast<size_t>(llvm::count_if(build.names(), is_rust)) < build.names().size();
}

}  // namespace

void Job::WarnOnce(Source& source) {
  if (!rule_usage_ || std::exchange(source.has_warned, true)) return;
  Warn(source.Warnings());
  NoteRulesUsedBy(*source.resolution);
  if (&source != &sources.back()) return;
  Warn(rule_usage_->Warnings(new_build ? new_build->Spellings() : RuleUsage::Names()));
}

void Job::NoteRulesUsedBy(const Resolution& resolution) {
  std::vector<std::string_view> old_names;
  std::vector<std::string_view> matches;
  for (const Decision& decision : resolution.decisions()) {
    old_names.push_back(decision.old_name);
    const bool by_rules =
        decision.outcome == RecordOutcome::kRenamed ||
        (decision.in_new_build() && decision.outcome != RecordOutcome::kEstimated);
    matches.push_back(by_rules ? decision.new_name : "");
  }
  // No rule applies to a plain name such as "Mix", so its PlainFunction::stand_in is counted.
  std::deque<std::string> old_stand_ins;
  for (const Decision& decision : resolution.decisions()) {
    if (!decision.moves() || !decision.in_new_build()) continue;
    const std::string_view stand_in = new_build->names()[decision.position].stand_in;
    if (stand_in.empty()) continue;
    old_names.push_back(old_stand_ins.emplace_back(resolver_->backward().Apply(stand_in).name));
    matches.push_back(stand_in);
  }
  for (const auto& [name, alias] : resolution.Aliases()) {
    old_names.push_back(name);
    matches.push_back(alias);
  }
  rule_usage_->Add(old_names, matches);
}

std::vector<std::string> Job::Notes(const Tally& tally) const {
  std::vector<std::string> notes;
  if (sample_estimation != nullptr) {
    notes = sample_estimation->Notes();
  } else if (estimation != nullptr) {
    notes = estimation->Notes();
  } else if (tally.Of(Role::kFunction, RecordOutcome::kBodyChanged).weight != 0 &&
             CanBeEstimated(*sources.front().profile) && IsBuiltByClang(*new_build)) {
    notes.emplace_back(
        "changed bodies can be estimated: run 'cxxremap outline compile_commands.json' on both "
        "builds, and pass the results as --from and --to");
  }
  const auto occurs = [&](RecordOutcome outcome) {
    return llvm::any_of(kRoles, [&](Role role) { return tally.Of(role, outcome).count != 0; });
  };
  const bool by_symbol = kind != ProfileKind::kInstrumentation && kind != ProfileKind::kSample;
  bool explained = false;
  for (const auto& [path, file] : llvm::zip(options.to, new_files)) {
    if (file.lacks_inlined && !by_symbol) {
      notes.push_back(path +
                      " has no DWARF that names them, so functions that were inlined everywhere "
                      "are not found; build it with a full -g");
    }
    if (!tally.has_uncompared_bodies() || kind == ProfileKind::kOrderFile) continue;
    const std::string cause = WhyNoBodies(file, {new_build->convention(), {}});
    if (!cause.empty())
      notes.push_back(path + cause + ", so a function whose body changed counts as fitting");
    explained |= !cause.empty();
  }
  if (new_build != nullptr && new_build->context_sensitive() != nullptr &&
      tally.has_uncompared_bodies() && !explained) {
    notes.emplace_back(
        "only a build with -fcs-profile-generate can tell what the context-sensitive records are "
        "now called, and whether they still apply");
  }
  if (tally.promoted() != 0) {
    notes.push_back(
        "clang finds no context-sensitive record of a function that ThinLTO promoted, even in a "
        "fresh profile; this one has " +
        std::to_string(tally.promoted()));
  }
  if (tally.nameless() != 0 && kind != ProfileKind::kGcda) {
    notes.push_back(Plural(tally.nameless(), "name") + " known only by hash kept that hash" +
                    (old_files.empty() ? "; --from OLD supplies the old names" : ""));
  }
  if (kind == ProfileKind::kGcda) {
    llvm::append_range(notes, static_cast<const GcdaProfile&>(*sources[0].profile).NotesOnFlags());
  }
  if (occurs(RecordOutcome::kNotRewritten)) {
    notes.emplace_back("what was not rewritten keeps its old name; --to NEW would settle it");
  }
  return notes;
}

void Job::Step(const std::string& step) const {
  if (options.on_step) options.on_step(step);
}

void Job::Warn(const std::vector<std::string>& warnings) const {
  if (options.on_warning) std::for_each(warnings.begin(), warnings.end(), options.on_warning);
}

}  // namespace cxxremap
