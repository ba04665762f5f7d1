#include "remap/api/gcc_job.h"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "remap/formats/gcda/gcda_profile.h"
#include "remap/formats/gcda/naming.h"
#include "remap/names/rewrite/equivalent_spellings.h"
#include "remap/report/words.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

constexpr size_t kGuessesPerName = 8;

// GCC's hashes say nothing of clang's.
void DropForeignHashes(ProfileKind kind, std::vector<Symbols>& files) {
  for (Symbols& file : files) {
    if ((file.body_hash_kind == ProfileKind::kGcda) == (kind == ProfileKind::kGcda)) continue;
    file.body_hashes.clear();
    file.body_hash_kind.reset();
    file.level.reset();
  }
}

// A record that was named by a guess can be compared only by its graph.
void AddGraphHashes(std::vector<Symbols>& files) {
  for (Symbols& file : files) {
    for (size_t i = 0, count = file.body_hashes.size(); i < count; ++i) {
      const BodyHash body = file.body_hashes[i];
      file.body_hashes.push_back({body.name, gcov::BodyHashOf(body.hash, 0)});
    }
  }
}

// Returns whether it had to guess.
bool NameRecords(const Job& job, const std::vector<const gcov::Notes*>& new_objects,
                 std::vector<gcov::Counts>& profile) {
  for (const Symbols& file : job.old_files) {
    if (file.gcc_notes != nullptr) gcov::NameFromNotes(*file.gcc_notes, profile);
  }
  gcov::NameGuesser guesser(profile);
  if (!guesser.has_work()) return false;
  const EquivalentSpellings spellings(job.options.rules);
  const auto old_spellings = [&](std::string_view name) {
    return spellings.Of(name, kGuessesPerName).names;
  };
  for (const Symbols& file : job.old_files) {
    for (const std::string_view name : file.names) guesser.TryOldName(name);
  }
  guesser.TryNewBuild(new_objects, old_spellings);
  for (const Symbols& file : job.new_files) {
    if (file.gcc_notes != nullptr) continue;
    for (const std::string_view name : file.names) {
      for (const std::string& old_name : old_spellings(name)) guesser.TryOldName(old_name);
    }
  }
  return true;
}

absl::Status CheckNames(const Job& job, const std::string& name,
                        const std::vector<gcov::Counts>& profile, unsigned new_gcc) {
  size_t unnamed = 0;
  const gcov::Counts* of_other_gcc = nullptr;
  for (const gcov::Counts& object : profile) {
    const bool is_other = new_gcc != 0 && object.header.gcc() != new_gcc;
    if (is_other) of_other_gcc = &object;
    for (const gcov::Record& record : object.records) {
      unnamed += record.name.empty() ? 1 : 0;
      if (!is_other || record.counted_arcs != 0) continue;
      return FileError(object.path.file,
                       absl::StrFormat("is from GCC %d, and the new build from GCC %d, which may "
                                       "count other arcs; give the old .gcno files with --from",
                                       object.header.gcc(), new_gcc));
    }
  }
  if (of_other_gcc != nullptr) {
    job.Warn({absl::StrFormat("%s: is from GCC %d, so GCC %d gets no call targets or other values",
                              name, of_other_gcc->header.gcc(), new_gcc)});
  }
  if (unnamed != 0) {
    job.Warn({name + ": found no name for " + Plural(unnamed, "record") +
              "; the old build's .gcno files have them all, for --from"});
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AttachGccNotes(Job& job) {
  DropForeignHashes(job.kind, job.new_files);
  DropForeignHashes(job.kind, job.old_files);
  if (job.kind != ProfileKind::kGcda) return absl::OkStatus();

  std::vector<const gcov::Notes*> objects;
  for (const Symbols& file : job.new_files) {
    if (file.gcc_notes == nullptr) continue;
    for (const gcov::Notes& notes : *file.gcc_notes) objects.push_back(&notes);
  }
  const auto build = objects.empty() ? nullptr : std::make_shared<gcov::NewObjects>(objects);
  bool guessed = false;
  for (Job::Source& source : job.sources) {
    job.Step("naming the records of " + source.name);
    auto& profile = static_cast<GcdaProfile&>(*source.profile);
    guessed |= NameRecords(job, objects, profile.objects());
    RETURN_IF_ERROR(CheckNames(job, source.name, profile.objects(),
                               objects.empty() ? 0 : objects.front()->header.gcc()));
    profile.SetNewBuild(build);
  }
  if (guessed) AddGraphHashes(job.new_files);
  return absl::OkStatus();
}

}  // namespace cxxremap
