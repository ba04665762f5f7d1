#include <algorithm>

#include "remap/formats/instr/hash_table.h"
#include "remap/formats/instr/memprof.h"

namespace cxxremap::instr {
namespace {

class MemProfWriter {
 public:
  MemProfWriter(const MemProf& profile, Output& out)
      : profile_(profile),
        stacks_(profile.stacks),
        out_(out),
        frame_ids_(stacks_.end()),
        stack_ids_(stacks_.end()) {
    absl::flat_hash_map<decltype(Frame().fields()), uint32_t> ids;
    for (Stacks::Id stack = 1; stack < stacks_.end(); ++stack) {
      const Frame& frame = stacks_[stack].innermost;
      const auto [id, added] = ids.try_emplace(frame.fields(), frames_.size());
      if (added) frames_.push_back(frame);
      frame_ids_[stack] = id->second;
    }
    std::vector<bool> used(stacks_.end());
    for (const auto& [function, record] : profile.records) {
      for (const auto& allocation : record.allocations) used[allocation.stack] = true;
      for (const auto& site : record.call_sites) used[site.stack] = true;
    }
    for (Stacks::Id stack = 0; stack < stacks_.end(); ++stack) {
      if (used[stack]) used_stacks_.push_back(stack);
    }
  }

  void WriteTables() {
    const bool has_stack_table = profile_.version == MemProf::kStackTableVersion;
    const size_t header = out_.position();
    for (int i = 0; i < (has_stack_table ? 5 : 3); ++i) out_.Reserve();
    WriteWords(profile_.schema);
    out_.Patch(header, WriteRecords());

    std::vector<uint64_t> frame_ids(frames_.size());
    for (size_t id = 0; id < frames_.size(); ++id) frame_ids[id] = id;
    out_.Patch(header + kWord, out_.position());
    out_.Patch(header + 2 * kWord, WriteTable(frame_ids, KeySize::kStored,
                                              [&](size_t id) { WriteFrame(frames_[id]); }));
    if (!has_stack_table) return;
    out_.Patch(header + 3 * kWord, out_.position());
    out_.Patch(header + 4 * kWord, WriteTable(used_stacks_, KeySize::kOneWord,
                                              [&](uint64_t stack) { WriteFrameIds(stack); }));
  }

  void WriteTree() {
    const size_t tree = out_.Reserve();
    const size_t record_entries = out_.Reserve();
    const size_t record_directory = out_.Reserve();
    size_t data_accesses = 0;
    if (profile_.version >= MemProf::kCalleesVersion) {
      data_accesses = out_.Reserve();
      out_.Write<uint32_t>(profile_.summary.size());
      for (const uint64_t field : profile_.summary) out_.Word(field);
    }
    WriteWords(profile_.schema);
    for (const Frame& frame : frames_) WriteFrame(frame);
    out_.Patch(tree, out_.position());
    WritePaths();
    out_.Patch(record_entries, out_.position());
    out_.Patch(record_directory, WriteRecords());
    if (!profile_.data_accesses) return;
    out_.Patch(data_accesses, out_.position());
    profile_.data_accesses->Write(out_);
  }

 private:
  void WriteWords(const std::vector<uint64_t>& words) {
    out_.Word(words.size());
    for (const uint64_t word : words) out_.Word(word);
  }

  void WriteFrame(const Frame& frame) {
    out_.Word(frame.function);
    out_.Write(frame.line_offset);
    out_.Write(frame.column);
    out_.Write(frame.inlined);
  }

  void WriteFrameIds(Stacks::Id stack) {
    for (; stack != Stacks::kEmpty; stack = stacks_[stack].caller) out_.Word(frame_ids_[stack]);
  }

  // A path may jump only forward to the frames it shares, so the array is built from its end.
  void WritePaths() {
    std::vector<uint32_t> reversed;
    absl::flat_hash_map<Stacks::Id, uint32_t> places;
    for (const uint64_t stack : used_stacks_) {
      std::vector<Stacks::Id> unwritten;
      Stacks::Id shared = stack;
      for (; shared != Stacks::kEmpty && !places.contains(shared);
           shared = stacks_[shared].caller) {
        unwritten.push_back(shared);
      }
      if (shared != Stacks::kEmpty) reversed.push_back(places[shared] - reversed.size());
      for (auto next = unwritten.rbegin(); next != unwritten.rend(); ++next) {
        places[*next] = reversed.size();
        reversed.push_back(frame_ids_[*next]);
      }
      stack_ids_[stack] = reversed.size();
      reversed.push_back(stacks_[stack].depth);
    }
    for (const uint64_t stack : used_stacks_) {
      stack_ids_[stack] = reversed.size() - 1 - stack_ids_[stack];
    }
    std::for_each(reversed.rbegin(), reversed.rend(), [&](uint32_t item) { out_.Write(item); });
  }

  void WriteStack(Stacks::Id stack) {
    if (profile_.version >= MemProf::kStackTreeVersion) return out_.Write(stack_ids_[stack]);
    if (profile_.version == MemProf::kStackTableVersion) return out_.Word(stack);
    out_.Word(stacks_[stack].depth);
    WriteFrameIds(stack);
  }

  // Each key is its own hash.
  uint64_t WriteTable(const std::vector<uint64_t>& keys, KeySize key_size,
                      absl::FunctionRef<void(uint64_t)> write_data) {
    return WriteHashTable(keys, out_, [&](size_t i) {
      if (key_size == KeySize::kStored) out_.Word(kWord);
      const size_t data_size = out_.Reserve();
      out_.Word(keys[i]);
      const size_t start = out_.position();
      write_data(keys[i]);
      out_.Patch(data_size, out_.position() - start);
    });
  }

  uint64_t WriteRecords() {
    std::vector<uint64_t> functions;
    functions.reserve(profile_.records.size());
    for (const auto& [function, record] : profile_.records) functions.push_back(function);
    return WriteTable(functions, KeySize::kStored, [&](uint64_t function) {
      const MemProf::Record& record = profile_.records.at(function);
      out_.Word(record.allocations.size());
      for (const MemProf::Allocation& allocation : record.allocations) {
        WriteStack(allocation.stack);
        out_.Append(allocation.statistics);
      }
      out_.Word(record.call_sites.size());
      for (const MemProf::CallSite& site : record.call_sites) {
        WriteStack(site.stack);
        if (profile_.version >= MemProf::kCalleesVersion) WriteWords(site.callees);
      }
    });
  }

  const MemProf& profile_;
  const Stacks& stacks_;
  Output& out_;
  std::vector<Frame> frames_;
  std::vector<uint64_t> used_stacks_;
  std::vector<uint32_t> frame_ids_;  // Of each stack's innermost frame.
  std::vector<uint32_t> stack_ids_;  // Where each used stack starts in the tree.
};

}  // namespace

void WriteMemProf(const MemProf& profile, Output& out) {
  if (profile.version > 0) out.Word(profile.version);
  MemProfWriter writer(profile, out);
  if (profile.version < MemProf::kStackTreeVersion) return writer.WriteTables();
  writer.WriteTree();
}

}  // namespace cxxremap::instr
