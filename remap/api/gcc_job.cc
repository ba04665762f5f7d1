#include "remap/api/gcc_job.h"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "llvm/ADT/STLExtras.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/gcda/naming.h"
#include "remap/names/rewrite/equivalent_spellings.h"
#include "remap/report/words.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr size_t kGuessesPerName = 8;

absl::Status CheckNames(GcdaProfile& profile, unsigned new_gcc) {
  size_t unnamed = 0;
  const gcov::Counts* of_other_gcc = nullptr;
  for (const gcov::Counts& object : profile.objects()) {
    const bool is_other = new_gcc != 0 && object.header.gcc() != new_gcc;
    if (is_other) of_other_gcc = &object;
    for (const gcov::Record& record : object.records) {
      unnamed += record.name.empty() && !object.IsExternal(record) ? 1 : 0;
    }
    const auto has_arcs = [](const gcov::Record& record) { return record.counted_arcs != 0; };
    if (is_other && !object.records.empty() && llvm::none_of(object.records, has_arcs)) {
      return FileError(object.path.file,
                       absl::StrFormat("is from GCC %d, and the new build from GCC %d, which may "
                                       "count other arcs; give the old .gcno files with --from",
                                       object.header.gcc(), new_gcc));
    }
  }
  if (of_other_gcc != nullptr) {
    profile.Warn(absl::StrFormat("is from GCC %d, so GCC %d gets only the counts of arcs",
                                 of_other_gcc->header.gcc(), new_gcc));
  }
  if (unnamed != 0) {
    profile.Warn("found no name for " + Plural(unnamed, "record") +
                 "; the old build's .gcno files have them all, for --from");
  }
  return absl::OkStatus();
}

}  // namespace

void DropForeignHashes(ProfileKind kind, std::vector<Symbols>& files) {
  for (Symbols& file : files) {
    if ((file.body_hash_kind == ProfileKind::kGcda) == (kind == ProfileKind::kGcda)) continue;
    file.body_hashes.clear();
    file.body_hash_kind.reset();
    file.level.reset();
  }
}

GccNamer::GccNamer(Rules rules, absl::Span<const Symbols> old_files,
                   absl::Span<const Symbols> new_files)
    : rules_(std::move(rules)), old_files_(old_files), new_files_(new_files) {
  for (const Symbols& file : new_files) {
    if (file.gcc_notes == nullptr) continue;
    for (const gcov::Notes& notes : *file.gcc_notes) new_objects_.push_back(&notes);
  }
  if (!new_objects_.empty()) build_ = std::make_shared<gcov::NewObjects>(new_objects_);
}

absl::Status GccNamer::Name(Profile& profile) const {
  auto& gcda = static_cast<GcdaProfile&>(profile);
  NameRecords(gcda.objects());
  gcda.SetNewBuild(build_);
  return CheckNames(gcda, new_objects_.empty() ? 0 : new_objects_.front()->header.gcc());
}

void GccNamer::NameRecords(std::vector<gcov::Counts>& profile) const {
  for (const Symbols& file : old_files_) {
    if (file.gcc_notes != nullptr) gcov::NameFromOldNotes(*file.gcc_notes, profile);
  }
  for (const gcov::Counts& object : profile) {
    if (llvm::any_of(object.records, [](auto& each) { return each.counted_arcs == 0; }))
      guessed_ = true;
  }
  gcov::NameFromNewNotes(new_objects_, profile);
  gcov::NameGuesser guesser(profile);
  if (!guesser.has_work()) return;
  const EquivalentSpellings spellings(rules_);
  const auto old_spellings = [&](std::string_view name) {
    return spellings.Of(name, kGuessesPerName).names;
  };
  for (const Symbols& file : old_files_) {
    for (const std::string_view name : file.names) guesser.TryOldName(name);
  }
  guesser.TryNewBuild(new_objects_, old_spellings);
  for (const Symbols& file : new_files_) {
    if (file.gcc_notes != nullptr) continue;
    for (const std::string_view name : file.names) {
      for (const std::string& old_name : old_spellings(name)) guesser.TryOldName(old_name);
    }
  }
}

void GccNamer::AddGraphHashesIfGuessed(std::vector<Symbols>& new_files) const {
  if (!guessed_) return;
  for (Symbols& file : new_files) {
    for (size_t i = 0, count = file.body_hashes.size(); i < count; ++i) {
      const BodyHash body = file.body_hashes[i];
      file.body_hashes.push_back({body.name, gcov::BodyHashOf(body.hash, 0)});
    }
  }
}

}  // namespace cxxremap
