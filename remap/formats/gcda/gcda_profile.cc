#include "remap/formats/gcda/gcda_profile.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <system_error>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "remap/formats/gcda/naming.h"
#include "remap/support/folder_output.h"
#include "remap/support/output.h"
#include "remap/support/status.h"

namespace cxxremap {
namespace {

namespace fs = std::filesystem;
using gcov::CounterKind;

std::string EncodeObject(const gcov::Notes& notes, const gcov::PlacedObject& placed) {
  gcov::Counts counts = {notes.path, notes.header, placed.runs, placed.sum_max, {}};
  counts.header.order = placed.order;
  for (const auto& [function, counters] : placed.functions) {
    counts.records.push_back({function->id, counters, "", 0});
  }
  return gcov::Encode(counts);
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
    gcov::NameFromNotes(notes, objects);
  }
  return std::make_unique<GcdaProfile>(input.name(), std::move(objects));
}

void GcdaProfile::ForEachUse(absl::FunctionRef<void(const NameUse&)> visit) const {
  const gcov::CallTargets targets(objects_);
  uint32_t caller = 0;
  for (const gcov::Counts& object : objects_) {
    for (const gcov::Record& record : object.records) {
      const auto arcs = record.counters.find(CounterKind::kArcs);
      visit({NameUse::Role::kFunction, record.name, record.name.empty() ? record.id.ident : 0,
             gcov::WeightOf(record.counters),
             gcov::BodyHashOf(record.id.cfg_checksum, record.counted_arcs),
             arcs != record.counters.end() ? arcs->second.size : 0});
      if (const auto calls = record.counters.find(CounterKind::kCallTargets);
          calls != record.counters.end()) {
        for (const gcov::ValueSite& site : calls->second.sites) {
          for (const auto& [ident, count] : site.counts) {
            const gcov::CallTargets::Target* target = targets.Find(ident);
            NameUse use = {NameUse::Role::kCallTarget, {}, 0, count, {}, 0, caller};
            if (target != nullptr) use.name = target->record->name;
            if (target == nullptr) use.hash = ident;
            visit(use);
          }
        }
      }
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

absl::Status GcdaProfile::Rename(const Renaming& renaming) {
  if (build_ == nullptr) {
    return FileError(name_,
                     "GCC checks each record against the new source, so --to must be a folder with "
                     "the new build's .gcno files; add -ftest-coverage to -fprofile-generate");
  }
  placement_ = gcov::Place(objects_, renaming, *build_);
  return absl::OkStatus();
}

absl::Status GcdaProfile::Merge(std::unique_ptr<Profile> other) {
  placement_.Add(static_cast<const GcdaProfile&>(*other).placement_);
  llvm::append_range(warnings_, other->Warnings());
  return absl::OkStatus();
}

absl::Status GcdaProfile::CheckWritable(const WriteOptions& options) const {
  if (options.format != WriteOptions::Format::kAsRead || options.version) {
    return FileError(
        name_, "a .gcda profile has only one format; leave out --format and --profile-version");
  }
  if (!placement_.objects.empty()) return absl::OkStatus();
  return FileError(name_,
                   "has counts for no object of the new build, so there is nothing to write");
}

absl::Status GcdaProfile::Write(const WriteOptions& options, llvm::raw_pwrite_stream& out) {
  RETURN_IF_ERROR(CheckWritable(options));
  if (placement_.objects.size() != 1) {
    return FileError(name_, "has counts for " + std::to_string(placement_.objects.size()) +
                                " objects of the new build, so the output must be a folder");
  }
  const auto& [position, placed] = *placement_.objects.begin();
  out << EncodeObject(*build_->objects()[position], placed);
  return absl::OkStatus();
}

absl::Status GcdaProfile::WriteTo(const WriteOptions& options, const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (path == "-" || fs::is_other(status) ||
      (fs::path(path).extension() == gcov::kCountsExtension && !fs::is_directory(status))) {
    return WriteOutput(path, [&](llvm::raw_pwrite_stream& out) { return Write(options, out); });
  }
  RETURN_IF_ERROR(CheckWritable(options));
  FolderContents files;
  for (const auto& [position, placed] : placement_.objects) {
    const gcov::Notes& notes = *build_->objects()[position];
    if (!files.try_emplace(FileNameOf(notes), EncodeObject(notes, placed)).second) {
      return FileError(notes.path.file, "another object's counts would be written to " +
                                            FileNameOf(notes) +
                                            " too; give --to one folder that holds both");
    }
  }

  // In place, the counts of an object that has moved must not stay under its old name as well.
  if (fs::equivalent(name_, path, ignored)) {
    for (const std::string& object : placement_.superseded) {
      files.try_emplace(object + std::string(gcov::kCountsExtension));
    }
  }
  return UpdateFolder(path, files);
}

// The output is laid out for the same flags as the input was.
std::string GcdaProfile::FileNameOf(const gcov::Notes& notes) const {
  const std::string& example = objects_.front().path.object;
  std::string name = notes.path.object;
  if (gcov::IsFlattened(example) && example.find('/') == std::string::npos) {
    const bool is_absolute = example.front() == '#';  // Otherwise -fprofile-prefix-path cut it.
    name = gcov::Flattened((is_absolute ? notes.directory + "/" : "") + gcov::GivenPath(notes));
  }
  return name.append(gcov::kCountsExtension);
}

}  // namespace cxxremap
