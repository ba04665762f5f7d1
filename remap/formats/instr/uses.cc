#include "remap/formats/instr/uses.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MD5.h"
#include "remap/formats/instr/indexed.h"
#include "remap/support/for_each_range.h"

namespace cxxremap::instr {
namespace {

using Role = NameUse::Role;

class Lister {
 public:
  Lister(const Data& data, absl::FunctionRef<void(const NameUse&)> visit)
      : data_(data), visit_(visit) {}

  void Name(std::string_view name) const { visit_({Role::kMention, name, 0, 0, std::nullopt}); }

  void Hash(uint64_t hash, Role role = Role::kMention, uint64_t weight = 0) const {
    visit_(Named({role, "", hash, weight, std::nullopt}));
  }

  void Targets() const {
    for (uint32_t caller = 0; caller < data_.records.size(); ++caller) {
      ForEachTarget(data_.records[caller], [&](size_t kind, const ValueCount& target) {
        const Role role = kind == InstrRecord::kVTables ? Role::kVTable : Role::kCallTarget;
        visit_(Named({role, "", target.value, target.count, std::nullopt, 0, caller}));
      });
    }
  }

  void Heap(const MemProf& memprof) const {
    // Beside counters, allocations would count each function twice, and in another unit.
    const bool weighs = data_.records.empty();
    for (const auto& [function, record] : memprof.records) {
      Hash(function, weighs ? Role::kFunction : Role::kMention,
           weighs ? memprof.Weight(record) : 0);
      for (const MemProf::CallSite& site : record.call_sites) {
        for (const uint64_t callee : site.callees) Hash(callee);
      }
    }
    for (Stacks::Id id = 1; id < memprof.stacks.end(); ++id) {
      Hash(memprof.stacks[id].innermost.function);
    }
    if (!memprof.data_accesses) return;
    for (const DataAccesses::Record& record : memprof.data_accesses->records) {
      if (!record.symbol.empty()) Name(record.symbol);
    }
    for (const std::string_view symbol : memprof.data_accesses->cold_symbols) Name(symbol);
  }

 private:
  NameUse Named(NameUse use) const {
    if (const auto name = data_.names.find(use.hash); name != data_.names.end()) {
      use.name = name->second;
      use.hash = 0;
    }
    return use;
  }

  const Data& data_;
  absl::FunctionRef<void(const NameUse&)> visit_;
};

// Sends a hash the way of its name, where the profile has that. Asks about each name once.
class RenamingByHash final : public Renaming {
 public:
  struct Named {
    uint64_t hash;
    std::string_view name;
  };

  RenamingByHash(const Renaming& renaming, const Data& data) : renaming_(renaming) {
    named_.reserve(data.names.size());
    positions_.reserve(data.names.size());
    // In the order of the records first, which is that of the names in memory.
    for (const InstrRecord& record : data.records) Add({record.name_hash, record.name});
    if (named_.size() != data.names.size()) {
      for (const auto& [hash, name] : data.names) Add({hash, name});
    }
    ForEachPosition(named_.size(), [&](size_t i) {
      Named& each = named_[i];
      const std::string_view name = renaming_.NewName(each.name);
      if (name != each.name) each = {llvm::MD5Hash(name), name};
    });
  }

  std::string_view NewName(std::string_view old_name) const override {
    return renaming_.NewName(old_name);
  }

  uint64_t NewHash(uint64_t old_hash) const override {
    const auto known = positions_.find(old_hash);
    return known == positions_.end() ? renaming_.NewHash(old_hash) : named_[known->second].hash;
  }

  const Named& Of(const InstrRecord& record) const {
    return named_[positions_.at(record.name_hash)];
  }
  const std::vector<Named>& named() const { return named_; }

 private:
  void Add(Named old) {
    if (positions_.try_emplace(old.hash, named_.size()).second) named_.push_back(old);
  }

  const Renaming& renaming_;
  std::vector<Named> named_;
  absl::flat_hash_map<uint64_t, uint32_t> positions_;  // In `named_`, by old hash.
};

// A profile that was merged across a rename has one function under two names or hashes.
void AddUpEqualTargets(ValueSite& site) {
  llvm::SmallVector<uint64_t, 8> values;
  for (const ValueCount& target : site) {
    if (target.value != kUnknownTarget) values.push_back(target.value);
  }
  llvm::sort(values);
  if (std::adjacent_find(values.begin(), values.end()) == values.end()) return;

  absl::flat_hash_map<uint64_t, size_t> positions;
  for (const ValueCount& target : std::exchange(site, {})) {
    const auto [first, is_new] = positions.try_emplace(target.value, site.size());
    if (is_new || target.value == kUnknownTarget) {
      site.push_back(target);
    } else {
      site[first->second].count = llvm::SaturatingAdd(site[first->second].count, target.count);
    }
  }
  SortByCount(site);
}

}  // namespace

void ForEachUse(const Data& data, absl::FunctionRef<void(const NameUse&)> visit) {
  const Lister list(data, visit);
  for (const InstrRecord& record : data.records) {
    visit({Role::kFunction, record.name, 0, Weight(record), record.body_hash,
           static_cast<uint32_t>(record.counters.size()), NameUse::kNoCaller,
           !data.front_end() && (record.body_hash & kContextSensitiveHash) != 0});
  }
  list.Targets();
  for (const std::string_view vtable : data.vtables) list.Name(vtable);
  for (const Trace& trace : data.traces) {
    for (const uint64_t function : trace.functions) list.Hash(function);
  }
  if (data.memprof) list.Heap(*data.memprof);
}

void Rename(const Renaming& renaming, Data& data) {
  llvm::erase_if(data.records, [&](const InstrRecord& record) {
    return renaming.Supersedes(record.name, record.body_hash);
  });
  const RenamingByHash by_hash(renaming, data);
  ForEachPosition(data.records.size(), [&](size_t i) {
    InstrRecord& record = data.records[i];
    RenamingByHash::Named renamed = by_hash.Of(record);
    if (const Renaming::NewRecord* other = renaming.Replacement(record.name, record.body_hash)) {
      renamed = {llvm::MD5Hash(other->name), other->name};
      record.body_hash = other->body_hash;
    }
    record.name = renamed.name;
    record.name_hash = renamed.hash;
    ForEachTarget(
        record, [&](size_t, ValueCount& target) { target.value = by_hash.NewHash(target.value); });
    for (const size_t kind : {InstrRecord::kCallTargets, InstrRecord::kVTables})
      llvm::for_each(record.value_sites[kind], AddUpEqualTargets);
  });
  for (std::string_view& vtable : data.vtables) vtable = renaming.NewName(vtable);
  for (Trace& trace : data.traces) {
    for (uint64_t& function : trace.functions) function = by_hash.NewHash(function);
  }
  if (data.memprof) data.memprof->Rename(by_hash);

  data.names.clear();
  data.names.reserve(by_hash.named().size());
  for (const auto& [hash, name] : by_hash.named()) data.names[hash] = name;
}

void AddAliases(const std::vector<Alias>& aliases, Data& data) {
  if (aliases.empty()) return;
  data.summaries = EncodeSummaries(data);
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> by_name;
  for (const auto& [name, alias] : aliases) by_name[name].push_back(alias);
  absl::flat_hash_set<std::pair<std::string_view, uint64_t>> present;
  for (const InstrRecord& record : data.records) present.emplace(record.name, record.body_hash);

  for (size_t i = 0, count = data.records.size(); i < count; ++i) {
    const auto found = by_name.find(data.records[i].name);
    if (found == by_name.end()) continue;
    for (const std::string_view alias : found->second) {
      if (!present.emplace(alias, data.records[i].body_hash).second) continue;
      InstrRecord copy = data.records[i];
      copy.name = alias;
      copy.name_hash = data.AddName(alias);
      data.records.push_back(std::move(copy));
    }
  }
  data.Combine();
}

}  // namespace cxxremap::instr
