#include "remap/formats/gcda/gcda_profile.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>
#include <system_error>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/gcda/layout.h"
#include "remap/formats/gcda/naming.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;

std::string WithExtension(const std::string& name) {
  return name + std::string(gcov::kCountsExtension);
}

// Whether g++ stops at these counts when it compiles that object.
bool Contradicts(const gcov::Counts& counts, const gcov::Notes& notes) {
  absl::flat_hash_map<uint32_t, gcov::FunctionId> ids;
  for (const gcov::Record& record : counts.records) ids.emplace(record.id.ident, record.id);
  return llvm::any_of(notes.functions, [&](const gcov::NotedFunction& function) {
    const auto found = ids.find(function.id.ident);
    return found != ids.end() && !(found->second == function.id);
  });
}

absl::Status WouldDestroy(const std::string& file) {
  return FileError(file,
                   "has counts that do not fit the new build, which converting in place would "
                   "destroy; write to another folder");
}

}  // namespace

bool IsGcda(const Input& input) {
  return input.is_folder() || gcov::HasHeader(input.bytes(), gcov::kCountsMagic);
}

absl::StatusOr<std::unique_ptr<Profile>> GcdaProfile::Open(const Input& input) {
  ASSIGN_OR_RETURN(std::vector<gcov::Counts> objects, gcov::ReadCounts(input));
  if (objects.empty()) return FileError(input.name(), "Is a directory, and has no .gcda file");
  const absl::StatusOr<Input> beside =
      input.is_folder()
          ? input
          : Input::Read(fs::path(input.name()).replace_extension(gcov::kNotesExtension));
  if (beside.ok()) {
    ASSIGN_OR_RETURN(const std::vector<gcov::Notes> notes, gcov::ReadNotes(*beside));
    gcov::NameFromOldNotes(notes, objects);
    for (gcov::Counts& object : objects) object.lies_with_notes = !notes.empty();
  }
  return std::make_unique<GcdaProfile>(input.name(), std::move(objects));
}

void GcdaProfile::ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const {
  const gcov::CallTargets targets(objects_);
  uint32_t caller = 0;
  for (const gcov::Counts& object : objects_) {
    for (const gcov::Record& record : object.records) {
      const auto arcs = record.counters.find(gcov::CounterKind::kArcs);
      visit({NameUse::Role::kFunction, record.name, record.name.empty() ? record.id.ident : 0,
             gcov::WeightOf(record.counters),
             gcov::BodyHashOf(record.id.cfg_checksum, record.counted_arcs),
             arcs != record.counters.end() ? arcs->second.size : 0});
      gcov::ForEachCallTarget(record, [&](uint64_t ident, uint64_t count) {
        NameUse use = {NameUse::Role::kCallTarget, {}, 0, count, {}, 0, caller};
        if (const gcov::OldRecord* target = targets.Find(ident)) use.name = target->record->name;
        if (use.name.empty()) use.hash = ident;
        visit(use);
      });
      ++caller;
    }
  }
}

absl::Status GcdaProfile::Scale(uint64_t weight) {
  const auto times = static_cast<uint32_t>(std::min<uint64_t>(weight, UINT32_MAX));
  for (gcov::Counts& object : objects_) {
    object.runs = llvm::SaturatingMultiply(object.runs, times);
    object.sum_max = llvm::SaturatingMultiply(object.sum_max, times);
    for (gcov::Record& record : object.records) gcov::Scale(weight, record.counters);
  }
  return absl::OkStatus();
}

std::vector<Placed> GcdaProfile::PlaceRecords(const Renaming& renaming) {
  if (build_ == nullptr) return {};
  gcov::Placement placement = gcov::Place(objects_, renaming, *build_);
  successors_ = std::move(placement.successors);
  placed_ = std::move(placement.objects);
  has_unchecked_records_ = placement.has_unchecked_records;
  for (size_t i = 0; i < objects_.size(); ++i) {
    const gcov::Counts& old = objects_[i];
    inputs_.push_back({old.path, successors_[i], placement.loses_counts[i]});
    if (successors_[i]) continue;
    gcov::NewCounts& copy = unclaimed_[old.path.object];
    copy.header = old.header;
    copy.runs = old.runs;
    copy.sum_max = old.sum_max;
    for (const gcov::Record& record : old.records) copy.Add(record);
  }
  WarnOfTwins();
  return std::move(placement.uses);
}

// A renamed object leaves its old files in the build folder, where they pass for a live one's.
void GcdaProfile::WarnOfTwins() {
  const std::vector<const gcov::Notes*>& objects = build_->objects();
  absl::flat_hash_map<std::string, const gcov::Notes*> by_source;
  for (const auto& entry : placed_) {
    by_source.emplace(objects[entry.first]->SourcePath(), objects[entry.first]);
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    const auto twin = by_source.find(objects[i]->SourcePath());
    if (placed_.count(i) != 0 || twin == by_source.end() ||
        twin->second->written >= objects[i]->written) {
      continue;
    }
    warnings_.push_back(objects[i]->path.file + ": gets no counts, but the older " +
                        twin->second->path.file +
                        " of the same source does; remove that if it is no longer built");
  }
}

absl::Status GcdaProfile::Rename(const Renaming& /*renaming*/) {
  if (build_ != nullptr) return absl::OkStatus();  // PlaceRecords() has done it.
  return FileError(name_,
                   "GCC checks each record against the new source, so --to must be a folder with "
                   "the new build's .gcno files; add -ftest-coverage to -fprofile-generate");
}

absl::Status GcdaProfile::Merge(std::unique_ptr<Profile> other) {
  const auto& added = static_cast<const GcdaProfile&>(*other);
  bool is_whole = true;
  for (const auto& [object, counts] : added.placed_) is_whole &= placed_[object].AddRuns(counts);
  for (const auto& [name, counts] : added.unclaimed_) is_whole &= unclaimed_[name].AddRuns(counts);
  llvm::append_range(inputs_, added.inputs_);
  llvm::append_range(warnings_, added.warnings_);
  has_unchecked_records_ |= added.has_unchecked_records_;
  if (is_whole) return absl::OkStatus();
  warnings_.push_back(added.name_ + ": some of its counters have another shape than those of " +
                      name_ + ", and do not add up");
  for (InputFile& input : inputs_) input.loses_counts = true;
  return absl::OkStatus();
}

std::vector<std::string> GcdaProfile::NotesOnFlags() const {
  if (build_ == nullptr) return {};
  const std::vector<const gcov::Notes*>& objects = build_->objects();
  // Where the build has objects, notes without one are of a build system's probes.
  const bool has_objects =
      llvm::any_of(objects, [](auto* each) { return !each->object_file.empty(); });
  bool lacks_counts = false;
  for (size_t i = 0; i < objects.size(); ++i) {
    const auto file = placed_.find(i);
    if (file == placed_.end() && has_objects && objects[i]->object_file.empty()) continue;
    lacks_counts |= llvm::any_of(objects[i]->functions, [&](const gcov::NotedFunction& function) {
      return file == placed_.end() || !file->second.Has(function.id.ident);
    });
  }
  std::vector<std::string> notes;
  if (lacks_counts) {
    notes.emplace_back(
        "some functions get no counts; under -Werror, g++ needs -Wno-missing-profile "
        "-fprofile-correction");
  }
  if (has_unchecked_records_) {
    notes.emplace_back(
        "the new build's files do not show all that g++ checks; if it reports a mismatch, add "
        "-Wno-coverage-mismatch -Wno-missing-profile -fprofile-correction");
  }
  return notes;
}

absl::Status GcdaProfile::CheckWritable(const WriteOptions& options) const {
  if (options.format != WriteOptions::Format::kAsRead || options.version) {
    return FileError(
        name_, "a .gcda profile has only one format; leave out --format and --profile-version");
  }
  if (!placed_.empty()) return absl::OkStatus();
  return FileError(name_,
                   "has counts for no object of the new build, so there is nothing to write");
}

absl::Status GcdaProfile::Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) {
  RETURN_IF_ERROR(CheckWritable(options));
  if (placed_.size() != 1) {
    return FileError(name_, "has counts for " + std::to_string(placed_.size()) +
                                " objects of the new build, so the output must be a folder");
  }
  const auto& [object, counts] = *placed_.begin();
  out << gcov::Encode(counts.Finish(build_->objects()[object]));
  return absl::OkStatus();
}

absl::Status GcdaProfile::WriteTo(const WriteOptions& options, const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (path == "-" || fs::is_other(status) ||
      (fs::path(path).extension() == gcov::kCountsExtension && !fs::is_directory(status))) {
    return WriteFile(options, path);
  }
  RETURN_IF_ERROR(CheckWritable(options));
  return WriteFolder(path);
}

absl::Status GcdaProfile::WriteFile(const WriteOptions& options, const std::string& path) {
  for (const InputFile& input : inputs_) {
    if ((input.loses_counts || !input.successor) && WouldReplace(path, input.path.file)) {
      return WouldDestroy(input.path.file);
    }
  }
  return WriteOutput(path, [&](llvm::raw_pwrite_stream& out) { return Write(options, out); });
}

// In the new build's own folder the files belong beside the notes, wherever the input was collected
// from. Otherwise the output stands in for the input, and is laid out for the same flags.
std::vector<std::string> GcdaProfile::NamesIn(const std::string& real_folder) const {
  const std::vector<const gcov::Notes*>& objects = build_->objects();
  const bool is_build =
      llvm::any_of(objects, [&](auto* each) { return each->path.root == real_folder; });
  const bool shows_layout = llvm::any_of(objects_, [&](const gcov::Counts& old) {
    return gcov::IsFlattened(old.path.object) || old.path.root == real_folder;
  });
  if (!is_build || shows_layout) return gcov::FileNames(objects_, successors_, objects);
  std::vector<std::string> names;
  names.reserve(objects.size());
  for (const gcov::Notes* notes : objects) names.push_back(notes->path.object);
  return names;
}

absl::Status GcdaProfile::WriteFolder(const std::string& folder) {
  const std::vector<const gcov::Notes*>& objects = build_->objects();
  const std::string real_folder = RealPath(folder);
  const std::vector<std::string> names = NamesIn(real_folder);
  FolderContents files;
  for (const auto& [object, counts] : placed_) {
    const std::string file = WithExtension(names[object]);
    if (!files.try_emplace(file, gcov::Encode(counts.Finish(objects[object]))).second) {
      return FileError(objects[object]->path.file,
                       "another object's counts would be written to " + file +
                           " too; give --to one folder that holds both");
    }
  }
  std::set<std::string> taken;
  for (const std::string& name : names) taken.insert(fs::path(name).lexically_normal());
  for (const auto& [name, counts] : unclaimed_) {
    if (taken.count(name) == 0) files[WithExtension(name)] = gcov::Encode(counts.Finish(nullptr));
  }

  std::set<std::string> replaced;
  for (const auto& entry : files) replaced.insert(RealPath(folder + "/" + entry.first));
  for (const InputFile& input : inputs_) {
    const bool is_replaced = replaced.count(RealPath(input.path.file)) != 0;
    const bool is_in_place = input.path.root == real_folder && !input.path.is_alone;
    const bool is_kept =
        !input.loses_counts && (input.successor || taken.count(input.path.object) == 0);
    if ((is_replaced || is_in_place) && !is_kept) return WouldDestroy(input.path.file);
    // Its counts are now under another name, and would count twice.
    if (is_in_place && !is_replaced) files.try_emplace(WithExtension(input.path.object));
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    const std::string file = WithExtension(names[i]);
    if (files.count(file) == 0) SetAsideIfStale(*objects[i], folder, file, files);
  }
  return UpdateFolder(folder, files);
}

// The folder may have a file from an earlier conversion for an object that now gets none.
void GcdaProfile::SetAsideIfStale(const gcov::Notes& notes, const std::string& folder,
                                  const std::string& file, FolderContents& files) {
  const std::string path = fs::path(folder) / file;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  const absl::StatusOr<Input> input = Input::Read(path);
  if (!input.ok()) return;
  const absl::StatusOr<std::vector<gcov::Counts>> counts = gcov::ReadCounts(*input);
  if (!counts.ok() || !Contradicts(counts->front(), notes)) return;
  files[file] = std::nullopt;
  files[file + ".stale"] = std::string(input->bytes());
  warnings_.push_back(path + ": no longer fits its object, so it was given the suffix .stale");
}

}  // namespace cxxremap
