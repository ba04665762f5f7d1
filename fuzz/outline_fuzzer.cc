// Reads an outline. One that is accepted must be written back as it was read, and be safe to
// estimate with.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "remap/estimate/estimate.h"
#include "remap/outline/builder.h"
#include "remap/outline/excerpt.h"
#include "remap/outline/outline_file.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace cxxremap {
namespace {

Input AsInput(const uint8_t* data, size_t size) {
  return Input::FromBytes({reinterpret_cast<const char*>(data), size}, "input");
}

// Every function has run, with counts that need not agree, and then changed.
void EstimateEverything(const outline::Outline& before) {
  instr::Data profile;
  outline::Outline after = before;
  for (size_t i = 1; i < before.functions.size(); ++i) {
    const outline::Function& function = before.functions[i];
    InstrRecord& record = profile.records.emplace_back();
    record.name = before.strings[function.name];
    record.name_hash = profile.AddName(record.name);
    record.body_hash = function.hash;
    for (uint64_t k = 0; k < function.counters; ++k)
      record.counters.push_back((function.hash + k) << (k * 7 % 64) >> 20);
    ++after.functions[i].hash;
  }
  profile.Combine();
  estimate::Matches matches;
  for (const InstrRecord& record : profile.records) matches.names[record.name] = record.name;
  estimate::EstimateProfile(profile, Rules(), matches, before, after).IgnoreError();
}

}  // namespace

// Mutates one page, since hardly any mutation of the file would get past its checksums.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const absl::StatusOr<outline::OutlineFile> file = outline::OutlineFile::Open(AsInput(data, size));
  std::vector<std::string> pages;
  while (file.ok()) {
    std::optional<std::string> page = file->InflatePage(pages.size());
    if (!page) break;
    pages.push_back(*std::move(page));
  }
  if (pages.empty() || seed % 16 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string& bytes = pages[seed / 16 % pages.size()];
  const size_t old_size = bytes.size();
  bytes.resize(old_size + 16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), old_size, bytes.size()));
  return outline::JoinPages(file->sizes(), pages).copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::StatusOr<outline::Outline> read = outline::ReadOutline(AsInput(data, size));
  if (!read.ok()) return 0;
  const std::string bytes = outline::EncodeOutline(*read);
  const absl::StatusOr<outline::Outline> again =
      outline::ReadOutline(Input::FromBytes(bytes, "output"));
  if (!again.ok() || outline::EncodeOutline(*again) != bytes) std::abort();
  outline::Sorted(*read);
  EstimateEverything(*read);
  if (read->units.empty()) return 0;
  absl::StatusOr<outline::OutlineFile> file = outline::OutlineFile::Open(AsInput(data, size));
  outline::ReadExcerpt(*file, *read, {"main"}).IgnoreError();
  return 0;
}

}  // namespace cxxremap
