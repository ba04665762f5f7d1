#include "remap/formats/instr/memprof.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cxxremap::instr {
namespace {

constexpr uint64_t kAllocationCountField = 1;
constexpr size_t kSummaryCounts = 3;

// Adds the stacks of `from`, each function under its new hash, and returns their new ids.
std::vector<Stacks::Id> Import(const Stacks& from, absl::FunctionRef<uint64_t(uint64_t)> new_hash,
                               Stacks& to) {
  std::vector<Stacks::Id> ids = {Stacks::kEmpty};
  for (Stacks::Id id = 1; id < from.end(); ++id) {
    Frame frame = from[id].innermost;
    frame.function = new_hash(frame.function);
    ids.push_back(to.Push(ids[from[id].caller], frame));
  }
  return ids;
}

// Allocations are kept side by side, as the compiler weighs each. A call site is listed once.
void AddRecord(const MemProf::Record& from, const std::vector<Stacks::Id>& ids,
               absl::FunctionRef<uint64_t(uint64_t)> new_hash, MemProf::Record& to) {
  for (const MemProf::Allocation& allocation : from.allocations) {
    to.allocations.push_back({ids[allocation.stack], allocation.statistics});
  }
  absl::flat_hash_map<Stacks::Id, size_t> known;
  for (size_t i = 0; i < to.call_sites.size(); ++i) known.emplace(to.call_sites[i].stack, i);
  for (const MemProf::CallSite& site : from.call_sites) {
    const auto same = known.find(ids[site.stack]);
    if (same == known.end()) to.call_sites.push_back({ids[site.stack], {}});
    std::vector<uint64_t>& callees =
        (same == known.end() ? to.call_sites.back() : to.call_sites[same->second]).callees;
    for (const uint64_t callee : site.callees) callees.push_back(new_hash(callee));
    if (same == known.end()) continue;
    llvm::sort(callees);
    callees.erase(llvm::unique(callees), callees.end());
  }
}

void AddRecords(const MemProf& from, absl::FunctionRef<uint64_t(uint64_t)> new_hash, MemProf& to) {
  const std::vector<Stacks::Id> ids = Import(from.stacks, new_hash, to.stacks);
  for (const auto& [function, record] : from.records) {
    AddRecord(record, ids, new_hash, to.records[new_hash(function)]);
  }
}

}  // namespace

Stacks::Id Stacks::Push(Id caller, const Frame& frame) {
  const auto [known, added] = ids_.try_emplace({caller, frame.fields()}, end());
  if (added) stacks_.push_back({frame, caller, stacks_[caller].depth + 1});
  return known->second;
}

uint64_t MemProf::Weight(const Record& record) const {
  const bool counted = !schema.empty() && schema.front() == kAllocationCountField;
  uint64_t weight = 0;
  for (const Allocation& allocation : record.allocations) {
    weight += counted ? Cursor(allocation.statistics).Read<uint32_t>() : 1;
  }
  return weight;
}

void MemProf::Rename(const Renaming& renaming) {
  MemProf renamed;
  AddRecords(*this, [&](uint64_t hash) { return renaming.NewHash(hash); }, renamed);
  stacks = std::move(renamed.stacks);
  records = std::move(renamed.records);
  if (data_accesses) data_accesses->Rename(renaming);
}

void MemProf::ForEachText(absl::FunctionRef<void(std::string_view&)> visit) {
  for (auto& [function, record] : records) {
    for (Allocation& allocation : record.allocations) visit(allocation.statistics);
  }
  if (!data_accesses) return;
  for (DataAccesses::Record& record : data_accesses->records) {
    visit(record.symbol);
    for (auto& [file, line] : record.locations) visit(file);
  }
  llvm::for_each(data_accesses->cold_symbols, visit);
}

absl::Status MemProf::Merge(const MemProf& other) {
  if (version != other.version || schema != other.schema ||
      summary.size() != other.summary.size()) {
    return absl::InvalidArgumentError(
        "their MemProf data differ in version or fields; make both with the same "
        "`llvm-profdata merge --memprof-version`");
  }
  for (size_t i = 0; i < summary.size(); ++i) {
    summary[i] = i < kSummaryCounts ? llvm::SaturatingAdd(summary[i], other.summary[i])
                                    : std::max(summary[i], other.summary[i]);
  }
  AddRecords(other, [](uint64_t hash) { return hash; }, *this);
  if (other.data_accesses) {
    (data_accesses ? *data_accesses : data_accesses.emplace()).Merge(*other.data_accesses);
  }
  return absl::OkStatus();
}

}  // namespace cxxremap::instr
